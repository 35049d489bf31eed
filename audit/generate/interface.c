/* A program's inputs, outputs and entry point. */
#include "audit/generate/generator.h"
#include "ir/decorations.h"
#include "ir/preamble.h"

/* Every device has this much. */
enum { INPUT_LOCATIONS = 8, OUTPUT_LOCATIONS = 4, PUSH_CONSTANT_SIZE = 128 };

static ir_id add_location(struct generator *g, ir_id type)
{
    ir_id_list *outputs = &g->interface.outputs;
    ir_id variable = ir_global_variable(g->b, SpvStorageClassOutput, type, 0);

    ir_decorate(g->b->module, variable, SpvDecorationLocation, IR_LIST(outputs->count));
    VECTOR_PUSH(g->b->job, outputs, variable);
    return variable;
}

void interface_begin(struct generator *g)
{
    static const uint32_t workgroup_sizes[] = {1, 3, 4, 4, 4, 8, 8, 8, 12, 13, 16};
    static const enum ir_stage stages[] = {IR_STAGE_COMPUTE, IR_STAGE_COMPUTE,  IR_STAGE_COMPUTE,
                                           IR_STAGE_COMPUTE, IR_STAGE_FRAGMENT, IR_STAGE_VERTEX};
    struct interface *interface = &g->interface;
    ir_id word = ir_type(g->b, IR_U32, 1);

    /* Only a store brings a vertex shader's outputs back. */
    interface->stage = RANDOM_OF(g, stages);
    if (interface->stage == IR_STAGE_VERTEX && !(g->target->storing_stages & IR_STAGE_VERTEX))
        interface->stage = IR_STAGE_FRAGMENT;
    interface->invocations =
        interface->stage == IR_STAGE_COMPUTE ? RANDOM_OF(g, workgroup_sizes) : 4;
    interface->checksum = ir_global_variable(g->b, SpvStorageClassPrivate, word, ir_u32(g->b, 0));
    if (interface->stage != IR_STAGE_COMPUTE)
        add_location(g, word);
}

/* --- Built-ins --- */

static const struct built_in {
    SpvBuiltIn name;
    enum ir_stage stage;
    enum ir_scalar scalar;
    uint32_t components;
    bool needs_subgroups;
} built_ins[] = {
    {SpvBuiltInGlobalInvocationId, IR_STAGE_COMPUTE, IR_U32, 3},
    {SpvBuiltInLocalInvocationId, IR_STAGE_COMPUTE, IR_U32, 3},
    {SpvBuiltInLocalInvocationIndex, IR_STAGE_COMPUTE, IR_U32, 1},
    {SpvBuiltInWorkgroupId, IR_STAGE_COMPUTE, IR_U32, 3},
    {SpvBuiltInNumWorkgroups, IR_STAGE_COMPUTE, IR_U32, 3},
    {SpvBuiltInSubgroupLocalInvocationId, IR_STAGE_COMPUTE, IR_U32, 1, true},
    {SpvBuiltInSubgroupId, IR_STAGE_COMPUTE, IR_U32, 1, true},
    {SpvBuiltInNumSubgroups, IR_STAGE_COMPUTE, IR_U32, 1, true},
    {SpvBuiltInSubgroupSize, IR_STAGE_COMPUTE, IR_U32, 1, true},
    {SpvBuiltInVertexIndex, IR_STAGE_VERTEX, IR_U32, 1},
    {SpvBuiltInInstanceIndex, IR_STAGE_VERTEX, IR_U32, 1},
    {SpvBuiltInFragCoord, IR_STAGE_FRAGMENT, IR_F32, 4},
    {SpvBuiltInFrontFacing, IR_STAGE_FRAGMENT, IR_BOOL, 1},
};
_Static_assert(COUNT_OF(built_ins) <= BUILT_IN_LIMIT, "struct interface has a variable for each");

ir_id interface_built_in(struct generator *g, SpvBuiltIn built_in)
{
    struct ir_builder *b = g->b;
    const struct built_in *row = built_ins;

    while (row->name != built_in)
        row++;

    ir_id *variable = &g->interface.built_ins[row - built_ins];
    if (!*variable) {
        *variable = ir_global_variable(b, SpvStorageClassInput,
                                       ir_type(b, row->scalar, row->components), 0);
        ir_decorate(b->module, *variable, SpvDecorationBuiltIn, IR_LIST(built_in));
    }
    if (row->needs_subgroups)
        ir_declare_feature(b->module, IR_FEATURE_SUBGROUP_BASIC);
    return ir_load(b, *variable);
}

/* It differs between all invocations of a dispatch or draw. */
static ir_id invocation_index(struct generator *g)
{
    struct ir_builder *b = g->b;

    if (g->interface.stage == IR_STAGE_VERTEX)
        return interface_built_in(g, SpvBuiltInVertexIndex);
    if (g->interface.stage == IR_STAGE_COMPUTE)
        return ir_extract(b, interface_built_in(g, SpvBuiltInGlobalInvocationId), 0);

    ir_id pixel =
        ir_convert(b, IR_U32, ir_slice(b, interface_built_in(g, SpvBuiltInFragCoord), 0, 2));
    ir_id x = ir_extract(b, pixel, 0);
    return ir_or(b, x, ir_with_bits(b, IR_OP(ShiftLeftLogical), ir_extract(b, pixel, 1), 1));
}

/* --- Buffers --- */

static const SpvStorageClass storage_classes[BUFFER_KIND_COUNT] = {
    [BUFFER_STORAGE] = SpvStorageClassStorageBuffer,
    [BUFFER_UNIFORM] = SpvStorageClassUniform,
    [BUFFER_PUSH] = SpvStorageClassPushConstant,
    [BUFFER_OUTPUT] = SpvStorageClassStorageBuffer,
};

/* It is also the alignment of a scalar or vector. A matrix has room for either order. */
static uint32_t size_of(const struct ir_builder *b, ir_id type)
{
    uint32_t count = ir_components(b, type);

    return ir_scalar_of(b, type) ? ir_width(ir_scalar_of(b, type)) / 8 * (count + (count == 3))
                                 : 64;
}

static ir_id declare_buffer(struct ir_builder *b, enum buffer_kind kind, ir_id first_member)
{
    ir_id block = ir_append(b->module, IR_OP(TypeStruct), 0, IR_LIST(first_member))->result;

    ir_decorate(b->module, block, SpvDecorationBlock, IR_NONE);
    ir_add_extension(b->module, "SPV_KHR_storage_buffer_storage_class", IR_VERSION(1, 3));

    ir_id variable = ir_global_variable(b, storage_classes[kind], block, 0);
    if (kind != BUFFER_PUSH) {
        ir_decorate(b->module, variable, SpvDecorationDescriptorSet, IR_LIST(0));
        ir_decorate(b->module, variable, SpvDecorationBinding, IR_LIST(kind));
    }
    return variable;
}

static void declare_narrow_storage(struct ir_module *module, unsigned width)
{
    if (width == 16)
        ir_declare_feature(module, IR_FEATURE_STORAGE_BUFFER_16BIT);
    if (width == 8) {
        ir_add_capability(module, SpvCapabilityStorageBuffer8BitAccess);
        ir_add_extension(module, "SPV_KHR_8bit_storage", IR_VERSION(1, 5));
    }
}

/* A pointer to a new member, or to this invocation's element of it. */
static ir_id add_member(struct generator *g, enum buffer_kind kind, ir_id type, bool is_own)
{
    struct ir_builder *b = g->b;
    struct ir_module *module = b->module;
    struct buffer *buffer = &g->interface.buffers[kind];
    uint32_t stride = ROUND_UP(size_of(b, type), kind == BUFFER_UNIFORM && is_own ? 16 : 1);
    uint32_t length = is_own ? 2 * g->interface.invocations : 1, member = 0;
    ir_id member_type = type;

    if (is_own) {
        member_type =
            ir_append(module, IR_OP(TypeArray), 0, IR_LIST(type, ir_u32(b, length)))->result;
        ir_decorate(module, member_type, SpvDecorationArrayStride, IR_LIST(stride));
    }
    if (buffer->variable) {
        const struct ir_inst *block = ir_def(module, ir_pointee(b, buffer->variable));

        member = block->argument_count;
        ir_set_operation(module, block, IR_OP(TypeStruct),
                         ir_join(module, ir_arguments_from(block, 0), IR_LIST(member_type)));
    } else {
        buffer->variable = declare_buffer(b, kind, member_type);
    }

    ir_id block = ir_pointee(b, buffer->variable);
    buffer->size = ROUND_UP(buffer->size, stride);
    ir_decorate_member(module, block, member, SpvDecorationOffset, IR_LIST(buffer->size));
    buffer->size += stride * length;
    if (kind == BUFFER_STORAGE)
        ir_decorate_member(module, block, member, SpvDecorationNonWritable, IR_NONE);
    if (!ir_scalar_of(b, type)) {
        ir_decorate_member(module, block, member, SpvDecorationMatrixStride, IR_LIST(16));
        ir_decorate_member(module, block, member,
                           random_percent(g, 50) ? SpvDecorationRowMajor : SpvDecorationColMajor,
                           IR_NONE);
    }
    declare_narrow_storage(module, ir_width(ir_scalar_of(b, type)));

    ir_id indices[] = {ir_u32(b, member), 0};
    if (is_own)
        indices[1] = invocation_index(g);
    return ir_access(b, buffer->variable, ir_list(indices, 1 + is_own));
}

/* The type itself, if a buffer may hold it, or else one of 32 bits. */
static ir_id type_in_memory(struct generator *g, ir_id type, bool may_be_narrow)
{
    enum ir_scalar scalar = ir_scalar_of(g->b, type);
    uint32_t stored = g->target->stored_scalars & ~(may_be_narrow ? 0 : SCALARS_8 | SCALARS_16);

    if (!scalar || stored >> scalar & 1)
        return type;
    return ir_type_like(g->b, ir_is_float(scalar) ? IR_F32 : ir_integer(32, ir_is_signed(scalar)),
                        type);
}

/* --- Inputs --- */

static struct value load_input(struct generator *g, ir_id pointer, bool is_inexact)
{
    struct value value = value_stored(g, ir_load(g->b, pointer));

    value.is_inexact = is_inexact;
    return value;
}

static struct value load_from_buffer(struct generator *g, ir_id type)
{
    enum buffer_kind kind = random_percent(g, 60) ? BUFFER_STORAGE : BUFFER_UNIFORM;
    bool is_own = !random_percent(g, g->features.uniform_percent);

    type = type_in_memory(g, type, kind == BUFFER_STORAGE);

    bool is_component = !ir_element_count(g->b, type) && random_percent(g, 15);
    if (is_component)
        type = ir_type(g->b, ir_scalar_of(g->b, type), 2 + random_below(g, 3));

    uint32_t size = size_of(g->b, type);
    if (kind == BUFFER_UNIFORM && !is_own && random_percent(g, 50) &&
        ROUND_UP(g->interface.buffers[BUFFER_PUSH].size, size) + size <= PUSH_CONSTANT_SIZE)
        kind = BUFFER_PUSH;

    ir_id pointer = add_member(g, kind, type, is_own);
    if (is_component)
        pointer = ir_access(g->b, pointer,
                            IR_LIST(ir_u32(g->b, random_below(g, ir_components(g->b, type)))));
    return load_input(g, pointer, false);
}

static struct value interpolate(struct generator *g, ir_id variable)
{
    static const ir_op ops[] = {IR_GLSL(InterpolateAtCentroid), IR_GLSL(InterpolateAtSample),
                                IR_GLSL(InterpolateAtOffset)};
    struct ir_builder *b = g->b;
    ir_op op = RANDOM_OF(g, ops);
    ir_id arguments[] = {variable, ir_u32(b, 0)};

    if (op == IR_GLSL(InterpolateAtOffset))
        arguments[1] =
            random_constant_within(g, ir_type(b, IR_F32, 2), 0, (struct range){-0.5, 0.25});
    ir_add_capability(b->module, SpvCapabilityInterpolationFunction);
    return value_stored(g,
                        ir_build(b, op, ir_pointee(b, variable),
                                 ir_list(arguments, op == IR_GLSL(InterpolateAtCentroid) ? 1 : 2)));
}

static struct value load_from_location(struct generator *g, ir_id type)
{
    static const SpvDecoration qualifiers[] = {SpvDecorationNoPerspective, SpvDecorationCentroid};
    struct ir_builder *b = g->b;
    ir_id variable = ir_global_variable(b, SpvStorageClassInput, type, 0);
    bool is_fragment = g->interface.stage == IR_STAGE_FRAGMENT;
    bool is_interpolated =
        is_fragment && ir_is_float(ir_scalar_of(b, type)) && random_percent(g, 70);

    ir_decorate(b->module, variable, SpvDecorationLocation, IR_LIST(g->interface.location_count));
    g->interface.location_count++;
    if (is_fragment && ir_components(b, type) < 4 && random_percent(g, 30))
        ir_decorate(b->module, variable, SpvDecorationComponent,
                    IR_LIST(4 - ir_components(b, type)));
    if (is_fragment && !is_interpolated)
        ir_decorate(b->module, variable, SpvDecorationFlat, IR_NONE);
    else if (is_fragment && random_percent(g, 40))
        ir_decorate(b->module, variable, RANDOM_OF(g, qualifiers), IR_NONE);
    if (is_interpolated && ir_target_has(&g->target->target, IR_FEATURE_SAMPLE_RATE_SHADING) &&
        random_percent(g, 20))
        return interpolate(g, variable);
    return load_input(g, variable, is_interpolated);
}

static struct value specialization_constant(struct generator *g, ir_id type)
{
    struct ir_module *module = g->b->module;
    uint64_t bits = 0;

    ir_read_constant(g->b, random_constant(g, type), 0, &bits);

    ir_id id = ir_append(module, IR_OP(SpecConstant), type, IR_LIST((uint32_t)bits))->result;
    ir_decorate(module, id, SpvDecorationSpecId, IR_LIST(g->interface.specialization_count));
    g->interface.specialization_count++;
    return (struct value){id, 10};
}

static bool has_built_in(const struct generator *g, const struct built_in *row)
{
    const struct ir_target *target = &g->target->target;

    return row->stage == g->interface.stage &&
           (!row->needs_subgroups || ir_target_has(target, IR_FEATURE_SUBGROUP_BASIC));
}

static struct value any_input(struct generator *g, ir_id type)
{
    const struct built_in *row = &RANDOM_OF(g, built_ins);
    ir_id wide = type_in_memory(g, type, false);
    bool has_32_bits = ir_width(ir_scalar_of(g->b, wide)) == 32;

    if (has_built_in(g, row) && random_percent(g, 15))
        return (struct value){interface_built_in(g, row->name), 2, row->scalar == IR_F32};
    if (has_32_bits && ir_components(g->b, type) == 1 && random_percent(g, 3))
        return specialization_constant(g, wide);
    if (has_32_bits && g->interface.stage != IR_STAGE_COMPUTE &&
        g->interface.location_count < INPUT_LOCATIONS && random_percent(g, 70))
        return load_from_location(g, wide);
    return load_from_buffer(g, type);
}

struct value interface_input(struct generator *g, ir_id type)
{
    if (!g->interface.stage)
        return (struct value){random_constant(g, type), 10};
    g->interface.input_count++;
    if (!ir_scalar_of(g->b, type))
        return load_from_buffer(g, type);
    return value_convert(g, any_input(g, type), type);
}

/* --- Outputs --- */

ir_id interface_output_pointer(struct generator *g, ir_id type, bool is_own)
{
    return add_member(g, BUFFER_OUTPUT, type, is_own);
}

static void store_output(struct generator *g, struct value value)
{
    struct ir_builder *b = g->b;
    ir_id type = type_in_memory(g, ir_def(b->module, value.id)->type, random_percent(g, 50));

    value = value_convert(g, value, type);
    if (g->interface.stage != IR_STAGE_COMPUTE && ir_width(ir_scalar_of(b, type)) == 32 &&
        g->interface.outputs.count < OUTPUT_LOCATIONS)
        ir_store(b, add_location(g, type), value.id);
    else if (g->target->storing_stages & g->interface.stage)
        ir_store(b, interface_output_pointer(g, type, true), value.id);
}

/* Compiling a store to a buffer takes a software driver as long as a dozen other instructions. */
static void add_to_checksum(struct generator *g, struct value value)
{
    struct ir_builder *b = g->b;
    ir_id sum = ir_load(b, g->interface.checksum);

    for (uint32_t i = 0; i < ir_components(b, value.id); i++) {
        struct value part = {ir_extract(b, value.id, i)};
        ir_id words = ir_width(ir_scalar_of(b, part.id)) == 64
                          ? ir_bitcast(b, IR_U32, part.id)
                          : value_convert(g, part, ir_type(b, IR_U32, 1)).id;

        for (uint32_t k = 0; k < ir_components(b, words); k++) {
            ir_id word = ir_extract(b, words, k);

            sum = ir_add(b, ir_with_bits(b, IR_OP(IMul), sum, 31), word);
        }
    }
    ir_store(b, g->interface.checksum, sum);
}

void interface_output(struct generator *g, struct value value)
{
    struct ir_builder *b = g->b;
    enum ir_scalar scalar = ir_scalar_of(b, value.id);
    uint32_t count = ir_element_count(b, value.id);

    if (!scalar) {
        interface_output(g, value_stored(g, ir_extract(b, value.id, random_below(g, count))));
    } else if (!ir_is_float(scalar) && !value.is_inexact && random_percent(g, 90)) {
        add_to_checksum(g, value);
    } else {
        if (count && random_percent(g, 70))
            value.id = ir_extract(b, value.id, random_below(g, count));
        store_output(g, value);
    }
}

void interface_output_checksum(struct generator *g)
{
    struct ir_builder *b = g->b;
    ir_id sum = ir_load(b, g->interface.checksum);

    if (g->interface.stage == IR_STAGE_COMPUTE)
        store_output(g, (struct value){sum});
    else
        ir_store(b, g->interface.outputs.items[0], sum);
}

void interface_finish(struct generator *g, ir_id entry_function)
{
    struct ir_builder *b = g->b;
    struct ir_module *module = b->module;
    enum ir_stage stage = g->interface.stage;
    SpvExecutionModel model = stage == IR_STAGE_VERTEX     ? SpvExecutionModelVertex
                              : stage == IR_STAGE_FRAGMENT ? SpvExecutionModelFragment
                                                           : SpvExecutionModelGLCompute;

    /* A path may miss the place where an output is written. */
    ir_place_after(b, ir_first_block(ir_def(module, entry_function)));
    VECTOR_FOR_EACH(const ir_id, output, &g->interface.outputs)
        ir_store(b, *output, ir_constant_like(b, ir_pointee(b, *output), 0));

    ir_append(module, IR_OP(EntryPoint), 0,
              ir_join(module, IR_LIST(model, entry_function), ir_literal_string(module, "main")));
    if (stage == IR_STAGE_COMPUTE)
        ir_add_execution_mode(module, entry_function, SpvExecutionModeLocalSize,
                              IR_LIST(g->interface.invocations, 1, 1));
    if (stage == IR_STAGE_FRAGMENT)
        ir_add_execution_mode(module, entry_function, SpvExecutionModeOriginUpperLeft, IR_NONE);
    IR_FOR_EACH_IN(inst, module, IR_GLOBALS) {
        if (inst->op == IR_OP(Variable))
            ir_entries_list(module, entry_function, inst->result);
    }
}
