#include "tests/glsl/align.h"

#include "ir/analysis/resources.h"
#include "ir/analysis/uses.h"

struct numbering {
    struct map ids; /* by binding */
    ir_id next;
};

static void renumber(struct ir_module *module, const struct ir_inst *variable, ir_id id)
{
    while (module->bound <= id)
        ir_new_id(module);
    if (ir_def(module, id) != &ir_opaque)
        job_fail(module->job, FAILURE_UNSUPPORTED, "variables share a binding");
    IR_FOR_EACH_USE(use, module, variable->result)
        ir_set_argument(module, use->inst, use->index, id);
    ir_set_result(module, variable, id);
}

static void renumber_resources(struct ir_builder *b, struct numbering *numbering)
{
    IR_FOR_EACH_IN(global, b->module, IR_GLOBALS) {
        struct ir_binding at = {UINT32_MAX};

        if (global->op != IR_OP(Variable) || (global->arguments[0] != SpvStorageClassPushConstant &&
                                              !ir_binding_of(b->module, global->result, &at)))
            continue;
        uintptr_t *id =
            &map_at(b->job, &numbering->ids, (uint64_t)at.set << 32 | at.binding)->number;
        if (!*id)
            *id = numbering->next++;
        renumber(b->module, global, (ir_id)*id);
    }
}

static void align(struct job *job, void *data)
{
    struct code *codes = data;
    struct ir_builder sides[2];
    struct numbering numbering = {0};

    for (unsigned i = 0; i < 2; i++) {
        sides[i] = ir_builder_for(ir_lift(job, codes[i].words, codes[i].size));
        numbering.next = MAX(numbering.next, sides[i].module->bound);
    }
    for (unsigned i = 0; i < 2; i++) {
        renumber_resources(&sides[i], &numbering);

        struct ir_words words = ir_emit(sides[i].module);
        codes[i] = (struct code){words.words, words.count * sizeof *words.words};
    }
}

bool align_modules(struct job *job, struct code modules[2])
{
    return job_run(job, align, modules);
}
