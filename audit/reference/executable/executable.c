#include "audit/reference/executable/loader.h"
#include "base/text.h"
#include "ir/analysis/workgroup.h"

#include <stdarg.h>
#include <stdio.h>

enum { INVOCATION_LIMIT = 1024 };

void loader_refuse(struct loader *loader, const char *format, ...)
{
    char what[200];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(what, sizeof what, format, arguments);
    va_end(arguments);
    job_fail(loader->job, FAILURE_UNSUPPORTED, "the reference lacks %s", what);
}

static void load_workgroup_size(struct loader *loader)
{
    struct ir_workgroup_sizes sizes = ir_workgroup_sizes_find(loader->b);
    const struct ir_inst *mode = map_get(&sizes.modes, loader->exe->entry.function).pointer;
    uint64_t invocations = 1;

    for (uint32_t axis = 0; axis < 3; axis++) {
        uint64_t extent = mode ? mode->arguments[2 + axis] : 0;

        if (sizes.built_in)
            loader_read_constant(loader, sizes.built_in, axis, &extent);
        else if (mode && mode->op == IR_OP(ExecutionModeId))
            loader_read_constant(loader, (ir_id)extent, 0, &extent);
        invocations *= MIN(extent, INVOCATION_LIMIT + 1);
        loader->exe->workgroup_size[axis] = (uint32_t)extent;
    }
    if (!invocations || invocations > INVOCATION_LIMIT)
        loader_refuse(loader, "workgroups of no invocations, or of more than %d", INVOCATION_LIMIT);
}

static void load_execution_mode(struct loader *loader, uint32_t mode)
{
    switch (mode) {
    case SpvExecutionModeDepthGreater:
    case SpvExecutionModeDepthLess:
    case SpvExecutionModeDepthUnchanged:
    case SpvExecutionModeEarlyFragmentTests:
        loader->exe->has_free_depth = false;
        break;

    /* These promise more than the reference demands, or nothing that it could see. */
    case SpvExecutionModeOriginUpperLeft:
    case SpvExecutionModeDepthReplacing:
    case SpvExecutionModeStencilRefReplacingEXT:
    case SpvExecutionModeLocalSize:
    case SpvExecutionModeLocalSizeId:
    case SpvExecutionModeDenormPreserve:
    case SpvExecutionModeDenormFlushToZero:
    case SpvExecutionModeSignedZeroInfNanPreserve:
    case SpvExecutionModeRoundingModeRTE:
    case SpvExecutionModeRoundingModeRTZ:
    case SpvExecutionModeFPFastMathDefault:
    case SpvExecutionModeSubgroupUniformControlFlowKHR:
    case SpvExecutionModeMaximallyReconvergesKHR:
        break;
    default:
        loader_refuse(loader, "the execution mode %u", mode);
    }
}

/* A driver need not take a module that merely imports another. */
static void check_imports(struct loader *loader)
{
    IR_FOR_EACH_IN(import, loader->module, IR_IMPORTS) {
        const char *name = ir_string(loader->module, import, 0);

        if (strcmp(name, "GLSL.std.450") != 0 && !text_after(name, "NonSemantic.") &&
            !text_after(name, "SPV_"))
            loader_refuse(loader, "the instruction set %.64s", name);
    }
}

const struct executable *executable_load(struct ir_module *module, struct ir_entry entry,
                                         struct specialization specialization)
{
    struct ir_builder b = ir_builder_for(module);
    struct executable *exe = JOB_NEW(b.job, struct executable);
    struct loader loader = {b.job, module, &b, exe, specialization};

    *exe = (struct executable){module, entry, .region_count = REGION_OF_FIRST_RESOURCE,
                               .has_free_depth = true};
    if (!(entry.stage & EXECUTABLE_STAGES))
        loader_refuse(&loader, "the %s stage", ir_stage_name(entry.stage));
    check_imports(&loader);
    IR_FOR_EACH_IN(mode, module, IR_EXECUTION_MODES) {
        if (mode->argument_count > 1 && mode->arguments[0] == entry.function)
            load_execution_mode(&loader, mode->arguments[1]);
    }

    loader_constant(&loader, &type_other, scalar_unknown());
    IR_FOR_EACH_IN(inst, module, IR_GLOBALS) {
        if (!inst->type)
            load_type(&loader, inst);
        else if (inst->op != IR_OP(Variable))
            load_constant(&loader, inst);
    }
    if (entry.stage == IR_STAGE_COMPUTE)
        load_workgroup_size(&loader);

    /* A pipeline must serve every input that is listed, but only the resources that are used. */
    for (uint32_t i = entry.first_variable; i < entry.inst->argument_count; i++) {
        SpvStorageClass storage = ir_storage_of(&b, entry.inst->arguments[i]);

        if (storage == SpvStorageClassInput || storage == SpvStorageClassOutput)
            loader_operand(&loader, entry.inst->arguments[i]);
    }
    load_functions(&loader);
    load_resource_uses(&loader);
    return exe;
}
