/* Hides what a shader draws or computes. Each entry point starts with
 *
 *     if (true) { the least that its stage must do; return; }
 *
 * The rest stays as dead code, so the module still uses every variable that it did, and fits the
 * same pipelines. */
#include "ir/builder/flow.h"
#include "passes/diagnostic/fill.h"

static const struct fill zeros;

/* Behind the eye, which no clipping state lets through, and off the screen. */
static const struct fill clipped = {{8, 8, 8, -1}};

/* Early tests write depth and stencil before the shader can discard. The other modes need them. */
static void test_late(struct ir_module *module, const struct map *functions)
{
    IR_FOR_EACH_IN(inst, module, IR_EXECUTION_MODES) {
        uint32_t mode = inst->arguments[1];

        if (map_get(functions, inst->arguments[0]).number &&
            (mode == SpvExecutionModeEarlyFragmentTests ||
             mode == SpvExecutionModePostDepthCoverage ||
             mode == SpvExecutionModeEarlyAndLateFragmentTestsAMD ||
             (mode >= SpvExecutionModeStencilRefUnchangedFrontAMD &&
              mode <= SpvExecutionModeStencilRefLessBackAMD)))
            ir_remove(module, inst);
    }
}

static void draw_nothing(struct pass_context *pass, const struct ir_entry *entry)
{
    struct ir_builder *b = pass->builder;
    bool has_ext_meshes = ir_has_capability(b->module, SpvCapabilityMeshShadingEXT);

    switch (entry->stage) {
    case IR_STAGE_VERTEX:
    case IR_STAGE_TESSELLATION_EVALUATION:
        /* A later stage may compute the position anew. Equal vertices then give it no area. */
        fill_user_outputs(pass, entry, &zeros);
        fill_built_in(pass, entry, SpvBuiltInPosition, &clipped);
        break;
    case IR_STAGE_TESSELLATION_CONTROL:
        /* Vulkan, "Tessellator Patch Discard". */
        fill_built_in(pass, entry, SpvBuiltInTessLevelOuter, &zeros);
        break;
    case IR_STAGE_GEOMETRY:
        /* Lavapipe may crash on a geometry shader that uses no stream at all. */
        if (ir_has_capability(b->module, SpvCapabilityGeometryStreams))
            ir_build(b, IR_OP(EndStreamPrimitive), 0, IR_LIST(ir_u32(b, 0)));
        else
            ir_build(b, IR_OP(EndPrimitive), 0, IR_NONE);
        break;
    case IR_STAGE_FRAGMENT:
        ir_terminate(b, IR_OP(Kill), IR_NONE);
        break;
    case IR_STAGE_TASK:
        fill_built_in(pass, entry, SpvBuiltInTaskCountNV, &zeros);
        if (has_ext_meshes) {
            ir_id none = ir_u32(b, 0);
            ir_terminate(b, IR_OP(EmitMeshTasksEXT), IR_LIST(none, none, none));
        }
        break;
    case IR_STAGE_MESH:
        fill_built_in(pass, entry, SpvBuiltInPrimitiveCountNV, &zeros);
        if (has_ext_meshes) {
            ir_id none = ir_u32(b, 0);
            ir_build(b, IR_OP(SetMeshOutputsEXT), 0, IR_LIST(none, none));
        }
        break;
    case IR_STAGE_ANY_HIT:
        /* To return would accept the hit. */
        if (ir_has_capability(b->module, SpvCapabilityRayTracingKHR))
            ir_terminate(b, IR_OP(IgnoreIntersectionKHR), IR_NONE);
        else
            ir_build(b, IR_OP(IgnoreIntersectionNV), 0, IR_NONE);
        break;
    default:
        break;
    }
}

static void blank_entry(struct pass_context *pass, const struct ir_entry *entry)
{
    struct ir_builder *b = pass->builder;

    ir_place_after_prologue(b, ir_def(b->module, entry->function));

    struct ir_if always = ir_if(b, ir_bool(b, true));
    draw_nothing(pass, entry);
    if (b->reachable)
        ir_return(b, 0);
    ir_end_if(b, &always);
}

static bool blank(struct pass_context *pass)
{
    struct ir_module *module = pass->builder->module;
    struct map blanked = {0};

    if (ir_has_capability(module, SpvCapabilityGeometryShaderPassthroughNV))
        return pass_refuse(pass, "a passthrough geometry shader cannot drop its primitive");
    IR_FOR_EACH_ENTRY(entry, module) {
        if (entry_has_own_function(pass, &entry)) {
            blank_entry(pass, &entry);
            map_at(module->job, &blanked, entry.function)->number = 1;
        }
    }
    test_late(module, &blanked);
    return blanked.count;
}

const struct pass pass_blank = {
    .name = "blank",
    .summary = "Makes a shader of any stage draw and store nothing, to show what it does.",
    .class = PASS_ALTERING,
    .is_diagnostic = true,
    .triggers = {IR_OP(EntryPoint)},
    .run = blank,
};
