#include "ir/module.h"

#include <stdarg.h>
#include <stdio.h>

static const uint32_t no_arguments[8];

const struct ir_inst ir_opaque = {
    .arguments = no_arguments,
    .op = IR_UNKNOWN,
    .section = IR_SECTION_COUNT,
};

struct ir_module *ir_create(struct job *job, uint32_t version)
{
    struct ir_module *module = JOB_NEW(job, struct ir_module);

    module->job = job;
    module->version = version;
    module->bound = 1;
    module->word_limit = SIZE_MAX;
    for (unsigned i = 0; i <= IR_SECTION_COUNT; i++) {
        module->markers[i] = (struct ir_inst){
            .previous = i > 0 ? &module->markers[i - 1] : NULL,
            .next = i < IR_SECTION_COUNT ? &module->markers[i + 1] : NULL,
            .op = IR_MARKER,
            .section = (uint8_t)i,
        };
    }
    return module;
}

void ir_fail(const struct ir_module *module, const struct ir_inst *inst, enum failure_kind kind,
             const char *format, ...)
{
    char cause[sizeof module->job->failure.message];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (inst->owned || !inst->prefix)
        job_fail(module->job, kind, "%s %s", ir_op_name(inst->op), cause);
    job_fail(module->job, kind, "word %td: %s %s", inst->arguments - inst->prefix - module->source,
             ir_op_name(inst->op), cause);
}

const char *ir_string(const struct ir_module *module, const struct ir_inst *inst, uint32_t index)
{
    if (index >= inst->argument_count ||
        !memchr(inst->arguments + index, 0, (inst->argument_count - index) * sizeof(uint32_t)))
        ir_fail(module, inst, FAILURE_MALFORMED, "has a string without an end");
    return (const char *)(inst->arguments + index);
}

bool ir_is_non_semantic(const struct ir_module *module, const struct ir_inst *inst)
{
    static const char prefix[] = "NonSemantic.";

    if (inst->op != IR_OP(ExtInst) && inst->op != IR_OP(ExtInstWithForwardRefsKHR))
        return false;
    const struct ir_inst *set = ir_def(module, inst->arguments[0]);
    return set->op == IR_OP(ExtInstImport) &&
           !strncmp(ir_string(module, set, 0), prefix, sizeof prefix - 1);
}

const struct ir_inst *ir_function_of(const struct ir_module *module, const struct ir_inst *inst)
{
    while (inst->parent)
        inst = ir_def(module, inst->parent);
    return inst->op == IR_OP(Function) ? inst : NULL;
}

const struct ir_inst *ir_first_block(const struct ir_inst *function)
{
    const struct ir_inst *inst = function;

    while (inst->op != IR_OP(Label) && inst->op != IR_OP(FunctionEnd))
        inst = inst->next;
    return inst->op == IR_OP(Label) ? inst : NULL;
}

const struct ir_inst *ir_function_end(const struct ir_inst *function)
{
    const struct ir_inst *inst = function;

    while (inst->op != IR_OP(FunctionEnd))
        inst = inst->next;
    return inst;
}

static bool is_line(const struct ir_inst *inst)
{
    return inst->op == IR_OP(Line) || inst->op == IR_OP(NoLine);
}

const struct ir_inst *ir_terminator_of(const struct ir_inst *inst)
{
    /* An unknown opcode can end a block too. */
    while (!ir_is_terminator(inst) && inst->next->op != IR_OP(Label) &&
           inst->next->op != IR_OP(FunctionEnd))
        inst = inst->next;
    return inst;
}

const struct ir_inst *ir_merge_of(const struct ir_inst *terminator)
{
    const struct ir_inst *inst = terminator->previous;

    while (is_line(inst))
        inst = inst->previous;
    return inst->op == IR_OP(SelectionMerge) || inst->op == IR_OP(LoopMerge) ? inst : NULL;
}

const struct ir_inst *ir_next_phi(const struct ir_inst *inst)
{
    /* Some compilers put debug instructions between phis. */
    do
        inst = ir_next(inst);
    while (is_line(inst) || inst->op == IR_OP(ExtInst));
    return inst->op == IR_OP(Phi) ? inst : NULL;
}
