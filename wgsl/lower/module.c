/* Whole modules: the real one, and the placeholder. */
#include "wgsl/lower/lowering.h"

#include "ir/decorations.h"
#include "ir/preamble.h"

#include <inttypes.h>

void lower_start(struct lowering *l, const struct wgsl_module *module, struct ir_module *ir,
                 const struct ir_target *target)
{
    *l = (struct lowering){
        .b = ir_builder_for(ir),
        .job = ir->job,
        .ir = ir,
        .module = module,
        .target = target,
        .reporter = module->reporter,
    };
    l->types = JOB_NEW_ARRAY(l->job, struct lowered_type, wgsl_type_count(&module->types));
    l->bindings = JOB_NEW_ARRAY(l->job, struct binding, module->declaration_count);
    lower_analyze_lifetimes(l);
}

void lower_require(struct lowering *l, enum ir_feature feature, const char *what)
{
    if (l->declared >> feature & 1)
        return;
    if (!ir_target_has(l->target, feature))
        wgsl_fail(&l->reporter, l->span, "%s needs the Vulkan feature %s, which %s", what,
                  ir_feature_name(feature),
                  l->is_polyfill ? "the shader does not use" : "the device has not enabled");
    ir_declare_feature(l->ir, feature);
    l->declared |= 1u << feature;
}

static struct ir_module *create_module(struct job *job, uint32_t version)
{
    struct ir_module *ir = ir_create(job, version);

    ir_add_capability(ir, SpvCapabilityShader);
    ir_append(ir, IR_OP(MemoryModel), 0, IR_LIST(SpvAddressingModelLogical, SpvMemoryModelGLSL450));
    return ir;
}

static void add_empty_entry_point(struct ir_module *ir, const char *name, enum wgsl_stage stage)
{
    struct ir_builder b = ir_builder_for(ir);
    ir_id function = ir_function(&b, ir_void_type(&b), IR_NONE, NULL);

    ir_end_function(&b);
    lower_declare_entry_point(ir, name, stage, function, IR_NONE);
    if (stage == WGSL_COMPUTE)
        ir_add_execution_mode(ir, function, SpvExecutionModeLocalSize, IR_LIST(1, 1, 1));
}

static void ensure_entry_point(struct ir_module *ir)
{
    if (!ir->held[IR_OP(EntryPoint)])
        add_empty_entry_point(ir, WGSL_NO_ENTRY_POINT, WGSL_COMPUTE);
}

static bool discards(const struct wgsl_module *module)
{
    for (uint32_t i = 0; i < module->entry_points.count; i++) {
        if (module->entry_points.items[i]->function->discards)
            return true;
    }
    return false;
}

struct wgsl_output wgsl_lower(const struct wgsl_module *module, const struct ir_target *target,
                              const struct wgsl_options *options)
{
    const struct wgsl_declarations *functions = &module->entry_points;
    struct lowering l;

    /* Later versions bring nothing that WGSL needs. */
    lower_start(&l, module,
                create_module(module->reporter.job, MIN(target->version, IR_VERSION(1, 3))),
                target);
    /* Lines are put between the instructions at the end, so those must stay nodes. */
    if (options->debug_info)
        lower_begin_debug_info(&l);
    else
        l.packs = options->may_pack;
    if (!ir_target_has(target, IR_FEATURE_DEMOTE) && discards(module)) {
        ir_id no = ir_bool(&l.b, false);
        l.discarded =
            ir_global_variable(&l.b, SpvStorageClassPrivate, ir_type(&l.b, IR_BOOL, 1), no);
    }

    lower_declare_overrides(&l);
    l.variables = wgsl_search_for(module, lower_needs_stage_setup, target);

    /* A shared function is lowered once, and checked against the stage of its first caller. So
     * the stages with the most restrictions go first. */
    struct wgsl_entry *entries = JOB_NEW_ARRAY(l.job, struct wgsl_entry, functions->count);
    for (enum wgsl_stage stage = 0; stage < WGSL_STAGE_COUNT; stage++) {
        for (uint32_t i = 0; i < functions->count; i++) {
            if (functions->items[i]->function->stage == stage)
                entries[i] = lower_entry_point(&l, functions->items[i], options);
        }
    }
    lower_finish_variables(&l);
    if (options->debug_info)
        lower_end_debug_info(&l);
    ensure_entry_point(l.ir);
    return (struct wgsl_output){l.ir, entries, functions->count, l.declared};
}

/* Many devices have no subgroup operations in vertex shaders, and the validation layer holds each
 * one in a module against all of its entry points (VUID-RuntimeSpirv-None-06343). */
static bool mixes_subgroups_and_vertices(const struct wgsl_module *module)
{
    for (uint32_t i = 0; i < module->entry_points.count; i++) {
        if (module->entry_points.items[i]->function->stage == WGSL_VERTEX)
            return module->extensions & WGSL_ENABLE_SUBGROUPS;
    }
    return false;
}

bool wgsl_needs_pipeline(const struct wgsl_module *module)
{
    return module->needs_pipeline || mixes_subgroups_and_vertices(module);
}

struct ir_module *wgsl_placeholder(const struct wgsl_module *module, uint64_t source_hash)
{
    struct ir_module *ir = create_module(module->reporter.job, IR_VERSION(1, 0));
    struct ir_builder b = ir_builder_for(ir);

    ir_add_mark(ir, job_format(ir->job, "placeholder %016" PRIx64, source_hash));
    /* The placeholder never runs, so every override can be a u32, which needs no feature. */
    for (uint32_t i = 0; i < module->overrides.count; i++) {
        ir_id constant =
            ir_append(ir, IR_OP(SpecConstant), ir_type(&b, IR_U32, 1), IR_LIST(0))->result;
        ir_decorate(ir, constant, SpvDecorationSpecId,
                    IR_LIST(module->overrides.items[i]->override_id));
    }
    for (uint32_t i = 0; i < module->entry_points.count; i++) {
        const struct wgsl_declaration *entry = module->entry_points.items[i];
        add_empty_entry_point(ir, entry->name->text, entry->function->stage);
    }
    ensure_entry_point(ir);
    return ir;
}
