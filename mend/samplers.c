#include "mend/samplers.h"

#include "ir/analysis/resources.h"
#include "ir/analysis/uses.h"
#include "ir/decorations.h"
#include "passes/walk.h"

struct rebinding {
    struct code original, *replacement;
    struct arena *arena;
    struct map offered;  /* the bindings at which the original has a sampler */
    struct map samplers; /* our own variables, by their bindings */
};

static void find_offered(struct rebinding *r, struct ir_builder original)
{
    struct ir_binding at;

    IR_FOR_EACH_IN(global, original.module, IR_GLOBALS) {
        enum ir_descriptor descriptor = ir_descriptor_of(&original, global);

        if ((descriptor == IR_DESCRIPTOR_SAMPLER ||
             descriptor == IR_DESCRIPTOR_COMBINED_IMAGE_SAMPLER) &&
            ir_binding_of(original.module, global->result, &at))
            map_at(original.job, &r->offered, ir_binding_key(at))->number = true;
    }
}

static bool has_sampler_for(const struct rebinding *r, struct ir_module *module, ir_id variable,
                            struct ir_binding *at)
{
    return ir_binding_of(module, variable, at) && map_get(&r->offered, ir_binding_key(*at)).number;
}

static bool lacks_a_sampler(const struct rebinding *r, struct ir_builder *b)
{
    struct ir_binding at;

    IR_FOR_EACH_IN(global, b->module, IR_GLOBALS)
        if (ir_descriptor_of(b, global) == IR_DESCRIPTOR_SAMPLER &&
            !has_sampler_for(r, b->module, global->result, &at))
            return true;
    return false;
}

/* Whether the original has a sampler at the binding that a handle is loaded from. */
static bool comes_with_sampler(const struct rebinding *r, struct ir_module *module, ir_id handle,
                               struct ir_binding *at)
{
    const struct ir_inst *load = ir_def(module, handle);

    return load->op == IR_OP(Load) && has_sampler_for(r, module, load->arguments[0], at);
}

static ir_id sampler_at(struct rebinding *r, struct ir_builder *b, ir_id type, struct ir_binding at)
{
    uintptr_t *variable = &map_at(b->job, &r->samplers, ir_binding_key(at))->number;

    if (!*variable) {
        *variable = ir_global_variable(b, SpvStorageClassUniformConstant, type, 0);
        ir_decorate(b->module, (ir_id)*variable, SpvDecorationDescriptorSet, IR_LIST(at.set));
        ir_decorate(b->module, (ir_id)*variable, SpvDecorationBinding, IR_LIST(at.binding));
    }
    return (ir_id)*variable;
}

static void remove_if_unused(struct ir_module *module, const struct ir_inst *inst)
{
    if (!ir_is_used(module, inst->result))
        ir_remove(module, inst);
}

static void bind_samplers(struct job *job, void *data)
{
    struct rebinding *r = data;
    struct ir_builder b = ir_builder_for(code_lift(job, *r->replacement));
    struct ir_binding image, sampler;

    find_offered(r, ir_builder_for(code_lift(job, r->original)));
    if (!lacks_a_sampler(r, &b))
        return;
    pass_walk_alone(b.module, (unsigned)pass_find("handle-args-inline"), (struct pass_value){0},
                    &pass_offline_device);
    IR_FOR_EACH_IN(inst, b.module, IR_FUNCTIONS) {
        if (inst->op != IR_OP(SampledImage) ||
            comes_with_sampler(r, b.module, inst->arguments[1], &sampler) ||
            !comes_with_sampler(r, b.module, inst->arguments[0], &image))
            continue;
        const struct ir_inst *load = ir_def(b.module, inst->arguments[1]);

        ir_place_before(&b, inst);
        ir_set_argument(b.module, inst, 1, ir_load(&b, sampler_at(r, &b, load->type, image)));
        remove_if_unused(b.module, load);
        remove_if_unused(b.module, ir_def(b.module, load->arguments[0]));
    }

    *r->replacement = code_emit(b.module, r->arena);
}

bool samplers_rebind(struct code original, struct code *replacement, struct arena *arena,
                     struct failure *why)
{
    return job_run_once(bind_samplers, &(struct rebinding){original, replacement, arena}, why);
}
