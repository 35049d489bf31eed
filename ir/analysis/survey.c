#include "ir/analysis/survey.h"

struct summary {
    inst_list findings;
    VECTOR(ir_id) callees;
    uint32_t last_question;
};

struct survey survey_make(struct ir_builder *b,
                          bool (*matters)(struct ir_builder *b, const struct ir_inst *inst,
                                          const void *context),
                          const void *context)
{
    struct survey survey = {0};
    struct summary *summary = NULL;

    IR_FOR_EACH_IN(inst, b->module, IR_FUNCTIONS) {
        if (inst->op == IR_OP(Function)) {
            summary = JOB_NEW(b->job, struct summary);
            map_at(b->job, &survey.functions, inst->result)->pointer = summary;
        }
        /* A malformed module may have instructions outside its blocks. */
        if (!summary || ir_def(b->module, inst->parent)->op != IR_OP(Label))
            continue;
        if (inst->op == IR_OP(FunctionCall))
            VECTOR_PUSH(b->job, &summary->callees, inst->arguments[0]);
        if (matters(b, inst, context))
            VECTOR_PUSH(b->job, &summary->findings, inst);
    }
    return survey;
}

inst_list survey_reached(struct job *job, struct survey *survey, ir_id function)
{
    inst_list reached = {0};
    VECTOR(ir_id) waiting = {0};

    survey->questions++;
    VECTOR_PUSH(job, &waiting, function);
    while (waiting.count) {
        struct summary *summary =
            map_get(&survey->functions, waiting.items[--waiting.count]).pointer;

        if (!summary || summary->last_question == survey->questions)
            continue;
        summary->last_question = survey->questions;
        VECTOR_FOR_EACH(const struct ir_inst *const, finding, &summary->findings)
            VECTOR_PUSH(job, &reached, *finding);
        VECTOR_FOR_EACH(const ir_id, callee, &summary->callees)
            VECTOR_PUSH(job, &waiting, *callee);
    }
    return reached;
}
