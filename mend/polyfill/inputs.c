#include "mend/polyfill/inputs.h"

#include "config/rules/built_in_inputs.h"
#include "ir/analysis/calls.h"
#include "ir/analysis/workgroup.h"
#include "passes/shared/built_ins.h"

/* WGSL's two linear indices are computed from the position that this names; else it is NULL. */
static const char *position_for(const char *name)
{
    if (!strcmp(name, "workgroup_index"))
        return "workgroup_id";
    return strcmp(name, "global_invocation_index") ? NULL : "global_invocation_id";
}

static const struct built_in_input *input_for(struct job *job, const char *name)
{
    const char *position = position_for(name);
    return &built_in_inputs[built_in_input_named(job, position ? position : name)];
}

uint32_t polyfill_stages(struct job *job, const struct wgsl_signature *signature)
{
    uint32_t stages = signature->stages;

    for (uint32_t i = 0; i < signature->input_count; i++)
        stages &= input_for(job, signature->inputs[i].name)->stages;
    return stages;
}

static bool is_of_subgroup(SpvBuiltIn built_in)
{
    return built_in >= SpvBuiltInSubgroupSize && built_in <= SpvBuiltInSubgroupLocalInvocationId;
}

/* Vulkan 1.1, which SPIR-V 1.3 implies, always has GroupNonUniform. The other capabilities need
 * features that the application may not have enabled. */
static const char *obstacle(const struct ir_module *module, SpvBuiltIn built_in)
{
    bool is_in_ballot_extension =
        built_in == SpvBuiltInSubgroupSize || built_in == SpvBuiltInSubgroupLocalInvocationId;

    if (is_of_subgroup(built_in) && module->version < IR_VERSION(1, 3) &&
        !(is_in_ballot_extension && ir_has_capability(module, SpvCapabilitySubgroupBallotKHR)))
        return "it reads an input of subgroups, which needs SPIR-V 1.3";
    if (built_in == SpvBuiltInSampleId &&
        !ir_has_capability(module, SpvCapabilitySampleRateShading))
        return "it reads sample_index, and the shader lacks the capability SampleRateShading";
    if (built_in == SpvBuiltInPrimitiveId && !ir_has_capability(module, SpvCapabilityGeometry) &&
        !ir_has_capability(module, SpvCapabilityTessellation))
        return "it reads primitive_index, and the shader lacks the capability Geometry";
    return NULL;
}

const char *polyfill_input_obstacle(const struct ir_module *module,
                                    const struct wgsl_signature *signature)
{
    const char *why = NULL;

    for (uint32_t i = 0; i < signature->input_count && !why; i++)
        why = obstacle(module, input_for(module->job, signature->inputs[i].name)->built_in);
    return why;
}

ir_id polyfill_read_input(struct ir_builder *b, struct polyfill_inputs *inputs, const char *name)
{
    union map_value *variable = map_at(b->job, &inputs->variables, (uintptr_t)name);

    if (!variable->number) {
        const struct built_in_input *input = input_for(b->job, name);
        ir_id type = ir_type(b, input->scalar, position_for(name) ? 1 : input->components);

        variable->number = ir_global_variable(b, SpvStorageClassPrivate, type, 0);
        map_at(b->job, &inputs->names, variable->number)->pointer = (void *)name;
    }
    return ir_load(b, (ir_id)variable->number);
}

/* The sample mask is an array (VUID-SampleMask-SampleMask-04359), and a fragment shader's integer
 * inputs are flat (VUID-StandaloneSpirv-Flat-04744). */
static ir_id load_input(struct ir_builder *b, const struct ir_entry *entry,
                        const struct built_in_input *input)
{
    bool is_array = input->built_in == SpvBuiltInSampleMask;
    ir_id type = ir_type(b, input->scalar, input->components);
    ir_id bound = b->module->bound;

    if (is_array)
        type = ir_intern(b, IR_OP(TypeArray), 0, IR_LIST(type, ir_u32(b, 1)));
    if (is_of_subgroup(input->built_in) && b->module->version >= IR_VERSION(1, 3))
        ir_add_capability(b->module, SpvCapabilityGroupNonUniform);

    struct stage_io io = built_in_require(b, entry, SpvStorageClassInput, input->built_in, type);
    if (io.variable >= bound && entry->stage == IR_STAGE_FRAGMENT && ir_is_integer(input->scalar))
        ir_ensure_decoration(b->module, io.variable, SpvDecorationFlat);
    ir_entries_list(b->module, entry->function, io.variable);

    ir_id pointer = stage_io_pointer(b, io);
    if (is_array)
        pointer = ir_access(b, pointer, IR_LIST(ir_u32(b, 0)));
    return ir_convert(b, input->scalar, ir_load(b, pointer));
}

/* WGSL #workgroup-index-builtin-value and #global-invocation-index-builtin-value. */
static ir_id linear_index(struct ir_builder *b, const struct ir_entry *entry,
                          const struct ir_workgroup_sizes *sizes,
                          const struct built_in_input *input)
{
    ir_id groups = load_input(b, entry, input_for(b->job, "num_workgroups"));
    ir_id position = load_input(b, entry, input), index = ir_extract(b, position, 2);

    for (uint32_t axis = 2; axis-- > 0;) {
        ir_id cells = ir_extract(b, groups, axis);

        if (input->built_in == SpvBuiltInGlobalInvocationId)
            cells = ir_multiply(b, cells, ir_workgroup_extent(b, sizes, entry->function, axis));
        index = ir_multiply(b, index, cells);
        index = ir_add(b, index, ir_extract(b, position, axis));
    }
    return index;
}

static bool is_read(struct ir_builder *b, const struct ir_inst *inst, const void *names)
{
    (void)b;
    return inst->op == IR_OP(Load) && map_get(names, inst->arguments[0]).pointer;
}

void polyfill_copy_inputs(struct ir_builder *b, const struct polyfill_inputs *inputs)
{
    if (!inputs->names.count)
        return;
    struct ir_search search = ir_search_make(b, is_read, &inputs->names);
    struct ir_workgroup_sizes sizes = ir_workgroup_sizes_find(b);
    struct map copied = {0};

    IR_FOR_EACH_ENTRY(entry, b->module) {
        ir_inst_list reads = ir_search_from(b->job, &search, entry.function);

        VECTOR_FOR_EACH(const struct ir_inst *, read, &reads) {
            ir_id variable = (*read)->arguments[0];
            const char *name = map_get(&inputs->names, variable).pointer;
            const struct built_in_input *input = input_for(b->job, name);

            if (map_at(b->job, &copied, (uint64_t)entry.function << 32 | variable)->number++)
                continue;
            ir_place_after(b, ir_first_block(ir_def(b->module, entry.function)));
            ir_store(b, variable,
                     position_for(name) ? linear_index(b, &entry, &sizes, input)
                                        : load_input(b, &entry, input));
            ir_entries_list(b->module, entry.function, variable);
        }
    }
}
