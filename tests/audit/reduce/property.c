#include "tests/audit/reduce/property.h"

#include "tests/planted/dependence.h"
#include "tests/support/support.h"

struct question {
    const struct property *property;
    struct code code;
    bool holds;
};

static bool is_fed_by_input(struct ir_builder *b, const struct ir_inst *inst)
{
    struct map sources = dependence_of_value(b, inst);

    IR_FOR_EACH_IN(global, b->module, IR_GLOBALS) {
        SpvStorageClass storage = ir_storage_of(b, global->result);

        if (global->op == IR_OP(Variable) && dependence_holds(&sources, global) &&
            storage != SpvStorageClassPrivate && storage != SpvStorageClassWorkgroup &&
            storage != SpvStorageClassOutput)
            return true;
    }
    return false;
}

static void answer(struct job *job, void *data)
{
    struct question *question = data;
    struct ir_builder b = ir_builder_for(ir_lift(job, question->code.words, question->code.size));
    const struct ir_inst *inst = ir_def(b.module, question->property->id);
    struct map live = dependence_of_outputs(&b);

    question->holds = dependence_holds(&live, inst) &&
                      (!question->property->needs_input || is_fed_by_input(&b, inst));
}

enum reduce_answer property_test(void *data, struct code code)
{
    struct property *property = data;
    struct question question = {property, code};
    struct job job = {0};

    property->tests++;
    if (!job_run(&job, answer, &question))
        test_fail("%s", job.failure.message);
    job_free(&job);
    return question.holds ? REDUCE_YES : REDUCE_NO;
}

struct reduction property_reduction(struct property *property, struct code code)
{
    struct ir_raw raw = ir_raw_start(code.words, code.size);
    struct ir_raw_entry entry = {0};

    ir_raw_next_entry(&raw, &entry);
    return (struct reduction){code,          entry.name,      entry.stage, &shadermend_spirv_tools,
                              property_test, .data = property};
}

uint32_t count_code(struct code code)
{
    uint32_t count = 0;

    for (struct ir_raw raw = ir_raw_start(code.words, code.size); ir_raw_next(&raw);)
        count += count || raw.opcode == SpvOpFunction;
    return count;
}

uint32_t count_opcode(struct code code, SpvOp opcode)
{
    uint32_t count = 0;

    for (struct ir_raw raw = ir_raw_start(code.words, code.size); ir_raw_next(&raw);)
        count += raw.opcode == opcode;
    return count;
}
