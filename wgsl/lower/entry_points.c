/* An entry point is a wrapper. It reads the stage's inputs, calls the function as any other, and
 * writes the outputs. Each has its own variables for these. */
#include "wgsl/lower/lowering.h"

#include "ir/builder/guards.h"
#include "ir/decorations.h"
#include "ir/preamble.h"

enum { BUILTIN_VALUE_COUNT = WGSL_LAST_BUILTIN_VALUE - WGSL_FIRST_BUILTIN_VALUE + 1 };

struct wrapper {
    struct lowering *l;
    const struct wgsl_declaration *declaration;
    const struct wgsl_function *function;
    const struct wgsl_options *options;
    ir_id id;
    VECTOR(ir_id) interface;
    ir_id builtin_inputs[BUILTIN_VALUE_COUNT]; /* the values that have been read */
};

#define BUILTIN(word, name) [WGSL_WORD_##word - WGSL_FIRST_BUILTIN_VALUE] = SpvBuiltIn##name

/* The two linear indices are computed from others. */
static const SpvBuiltIn builtins[BUILTIN_VALUE_COUNT] = {
    BUILTIN(clip_distances, ClipDistance),
    BUILTIN(frag_depth, FragDepth),
    BUILTIN(front_facing, FrontFacing),
    BUILTIN(global_invocation_id, GlobalInvocationId),
    BUILTIN(instance_index, InstanceIndex),
    BUILTIN(local_invocation_id, LocalInvocationId),
    BUILTIN(local_invocation_index, LocalInvocationIndex),
    BUILTIN(num_subgroups, NumSubgroups),
    BUILTIN(num_workgroups, NumWorkgroups),
    BUILTIN(position, Position),
    BUILTIN(primitive_index, PrimitiveId),
    BUILTIN(sample_index, SampleId),
    BUILTIN(sample_mask, SampleMask),
    BUILTIN(subgroup_id, SubgroupId),
    BUILTIN(subgroup_invocation_id, SubgroupLocalInvocationId),
    BUILTIN(subgroup_size, SubgroupSize),
    BUILTIN(vertex_index, VertexIndex),
    BUILTIN(workgroup_id, WorkgroupId),
};

/* --- Variables --- */

static ir_id add_variable(struct wrapper *w, SpvStorageClass storage, ir_id type)
{
    ir_id variable = ir_global_variable(&w->l->b, storage, type, 0);

    VECTOR_PUSH(w->l->job, &w->interface, variable);
    return variable;
}

static void require_builtin(struct lowering *l, SpvBuiltIn builtin)
{
    if (builtin == SpvBuiltInClipDistance)
        lower_require(l, IR_FEATURE_CLIP_DISTANCE, "clip_distances");
    else if (builtin == SpvBuiltInPrimitiveId)
        lower_require(l, IR_FEATURE_GEOMETRY_SHADER, "primitive_index");
    else if (builtin == SpvBuiltInSampleId)
        lower_require(l, IR_FEATURE_SAMPLE_RATE_SHADING, "sample_index");
    else if (builtin >= SpvBuiltInSubgroupSize && builtin <= SpvBuiltInSubgroupLocalInvocationId)
        lower_require_subgroups(l, IR_FEATURE_SUBGROUP_BASIC);
}

/* Returns a pointer to the value, which has `type`. The sample mask is an array
 * (VUID-SampleMask-SampleMask-04359), and a fragment shader's integer inputs are flat
 * (VUID-StandaloneSpirv-Flat-04744). */
static ir_id add_builtin(struct wrapper *w, SpvStorageClass storage, SpvBuiltIn builtin, ir_id type)
{
    struct ir_builder *b = &w->l->b;
    bool is_fragment_input = storage == SpvStorageClassInput && w->function->stage == WGSL_FRAGMENT;

    require_builtin(w->l, builtin);
    if (builtin == SpvBuiltInPosition && is_fragment_input)
        builtin = SpvBuiltInFragCoord;
    if (builtin == SpvBuiltInSampleMask)
        type = ir_intern(b, IR_OP(TypeArray), 0, IR_LIST(type, ir_u32(b, 1)));

    ir_id variable = add_variable(w, storage, type);
    ir_decorate(b->module, variable, SpvDecorationBuiltIn, IR_LIST(builtin));
    if (is_fragment_input && ir_is_integer(ir_scalar_of(b, type)))
        ir_decorate(b->module, variable, SpvDecorationFlat, IR_NONE);
    return builtin == SpvBuiltInSampleMask ? ir_access(b, variable, IR_LIST(ir_u32(b, 0)))
                                           : variable;
}

/* WGSL #interpolation. */
static void decorate_interpolation(struct lowering *l, ir_id variable, const struct wgsl_io *io)
{
    if (io->interpolation == WGSL_WORD_flat)
        ir_decorate(l->ir, variable, SpvDecorationFlat, IR_NONE);
    if (io->interpolation == WGSL_WORD_linear)
        ir_decorate(l->ir, variable, SpvDecorationNoPerspective, IR_NONE);
    if (io->sampling == WGSL_WORD_centroid)
        ir_decorate(l->ir, variable, SpvDecorationCentroid, IR_NONE);
    if (io->sampling == WGSL_WORD_sample) {
        lower_require(l, IR_FEATURE_SAMPLE_RATE_SHADING, "interpolation at each sample");
        ir_decorate(l->ir, variable, SpvDecorationSample, IR_NONE);
    }
}

static ir_id add_location(struct wrapper *w, SpvStorageClass storage, const struct wgsl_type *type,
                          const struct wgsl_io *io, const char *name)
{
    struct lowering *l = w->l;

    if (type->scalar == WGSL_F16 && ir_target_has(l->target, IR_FEATURE_INPUT_OUTPUT_16BIT))
        lower_require(l, IR_FEATURE_INPUT_OUTPUT_16BIT, "f16 between stages");
    else if (type->scalar == WGSL_F16)
        type = wgsl_shaped_type(WGSL_F32, 1, type->rows);

    ir_id variable = add_variable(w, storage, lower_type(l, type));
    lower_debug_name(l, variable, name);
    ir_decorate(l->ir, variable, SpvDecorationLocation, IR_LIST(io->location));
    if (io->has_blend_src) {
        lower_require(l, IR_FEATURE_DUAL_SOURCE_BLEND, "@blend_src");
        ir_decorate(l->ir, variable, SpvDecorationIndex, IR_LIST(io->blend_src));
    }
    /* Vertex inputs and fragment outputs must have no interpolation decorations.
     * VUID-StandaloneSpirv-Flat-06201 and VUID-StandaloneSpirv-Flat-06202. */
    if ((storage == SpvStorageClassInput) == (w->function->stage == WGSL_FRAGMENT))
        decorate_interpolation(l, variable, io);
    return variable;
}

/* --- Inputs --- */

static ir_id read_builtin(struct wrapper *w, enum wgsl_word word, const struct wgsl_type *type)
{
    ir_id *value = &w->builtin_inputs[word - WGSL_FIRST_BUILTIN_VALUE];

    if (!*value)
        *value = ir_load(&w->l->b, add_builtin(w, SpvStorageClassInput,
                                               builtins[word - WGSL_FIRST_BUILTIN_VALUE],
                                               lower_type(w->l, type)));
    return *value;
}

/* x + width * (y + height * z), in a grid whose cells are workgroups or invocations. WGSL
 * #workgroup-index-builtin-value and #global-invocation-index-builtin-value. */
static ir_id linear_index(struct wrapper *w, bool of_workgroup)
{
    struct ir_builder *b = &w->l->b;
    const struct wgsl_type *vec3u = wgsl_shaped_type(WGSL_U32, 1, 3);
    ir_id groups = read_builtin(w, WGSL_WORD_num_workgroups, vec3u);
    ir_id position = read_builtin(
        w, of_workgroup ? WGSL_WORD_workgroup_id : WGSL_WORD_global_invocation_id, vec3u);
    ir_id index = ir_extract(b, position, 2);

    for (uint32_t axis = 2; axis-- > 0;) {
        ir_id cells = ir_extract(b, groups, axis);

        if (!of_workgroup)
            cells = ir_multiply(b, cells, lower_workgroup_size(w->l, w->declaration, axis));
        index = ir_multiply(b, index, cells);
        index = ir_add(b, index, ir_extract(b, position, axis));
    }
    return index;
}

static ir_id read_input(struct wrapper *w, const struct wgsl_type *type, const struct wgsl_io *io,
                        const char *name)
{
    struct lowering *l = w->l;
    ir_id id = lower_type(l, type);

    if (type->kind == WGSL_TYPE_STRUCT) {
        uint32_t base = l->words.count;

        for (uint32_t i = 0; i < type->count; i++) {
            l->span = type->members[i].span;
            lower_push_word(l, read_input(w, type->members[i].type, &type->members[i].io,
                                          type->members[i].name));
        }
        return ir_build(&l->b, IR_OP(CompositeConstruct), id, lower_pop_words(l, base));
    }
    if (io->builtin == WGSL_WORD_workgroup_index ||
        io->builtin == WGSL_WORD_global_invocation_index)
        return linear_index(w, io->builtin == WGSL_WORD_workgroup_index);
    if (io->builtin)
        return read_builtin(w, io->builtin, type);

    ir_id variable = add_location(w, SpvStorageClassInput, type, io, name);
    return ir_convert(&l->b, lower_scalar(type->scalar), ir_load(&l->b, variable));
}

/* --- Outputs --- */

static ir_id flipped(struct ir_builder *b, ir_id position)
{
    ir_id y = ir_unary(b, IR_OP(FNegate), ir_extract(b, position, 1));
    return ir_build(b, IR_OP(CompositeInsert), ir_def(b->module, position)->type,
                    IR_LIST(y, position, 1));
}

/* WebGPU clamps a depth outside [0, 1], which Vulkan leaves undefined ("Depth Clamping and Range
 * Adjustment"). VUID-FragDepth-FragDepth-04216 asks for the execution mode. */
static ir_id replaced_depth(struct wrapper *w, ir_id depth, enum wgsl_word mode)
{
    struct ir_builder *b = &w->l->b;
    ir_id near = ir_f32(b, 0);

    ir_add_execution_mode(b->module, w->id, SpvExecutionModeDepthReplacing, IR_NONE);
    if (mode)
        ir_add_execution_mode(b->module, w->id,
                              mode == WGSL_WORD_less ? SpvExecutionModeDepthLess
                                                     : SpvExecutionModeDepthGreater,
                              IR_NONE);
    return ir_ternary(b, IR_GLSL(NClamp), depth, near, ir_f32(b, 1));
}

static void write_output(struct wrapper *w, const struct place *output, const struct wgsl_io *io,
                         const char *name)
{
    struct lowering *l = w->l;
    struct ir_builder *b = &l->b;
    const struct wgsl_type *type = output->type;
    ir_id value = output->id, pointer;

    if (type->kind == WGSL_TYPE_STRUCT) {
        for (uint32_t i = 0; i < type->count; i++) {
            struct place member = lower_part(l, output, i);
            l->span = type->members[i].span;
            write_output(w, &member, &type->members[i].io, type->members[i].name);
        }
        return;
    }
    if (io->builtin) {
        pointer =
            add_builtin(w, SpvStorageClassOutput, builtins[io->builtin - WGSL_FIRST_BUILTIN_VALUE],
                        lower_type(l, type));
    } else {
        pointer = add_location(w, SpvStorageClassOutput, type, io, name);
        value = ir_convert(b, ir_scalar_of(b, ir_pointee(b, pointer)), value);
    }
    if (io->invariant)
        ir_decorate(l->ir, pointer, SpvDecorationInvariant, IR_NONE);
    if (io->builtin == WGSL_WORD_position && w->options->flip_y)
        value = flipped(b, value);
    if (io->builtin == WGSL_WORD_frag_depth)
        value = replaced_depth(w, value, io->depth_mode);
    ir_store(b, pointer, value);
}

/* --- What each stage does around the call --- */

static ir_id count_invocations(struct wrapper *w)
{
    const uint32_t *size = w->function->workgroup_size;
    uint32_t known = size[0] * size[1] * size[2];

    if (known)
        return ir_u32(&w->l->b, known);
    ir_id product = lower_workgroup_size(w->l, w->declaration, 0);
    for (uint32_t axis = 1; axis < 3; axis++)
        product = ir_multiply(&w->l->b, product, lower_workgroup_size(w->l, w->declaration, axis));
    return product;
}

/* WGSL #var-decls. */
static void zero_workgroup_memory(struct wrapper *w, const struct wgsl_declarations *used)
{
    struct lowering *l = w->l;
    VECTOR(ir_id) variables = {0};

    for (uint32_t i = 0; i < used->count; i++) {
        if (used->items[i]->space == WGSL_SPACE_WORKGROUP) {
            ir_id variable = lower_variable(l, used->items[i]).id;
            VECTOR_PUSH(l->job, &variables, variable);
        }
    }
    if (!variables.count)
        return;
    ir_id index = read_builtin(w, WGSL_WORD_local_invocation_index, wgsl_scalar_type(WGSL_U32));
    ir_zero_workgroup(&l->b, ir_list(variables.items, variables.count), index,
                      count_invocations(w));
}

static void require_subgroup_size(struct lowering *l, uint32_t size)
{
    const struct ir_target *target = l->target;

    lower_require(l, IR_FEATURE_SUBGROUP_SIZE_CONTROL, "@subgroup_size");
    lower_require(l, IR_FEATURE_FULL_SUBGROUPS, "@subgroup_size");
    if (size && (size < target->least_subgroup_size || size > target->greatest_subgroup_size))
        wgsl_fail(&l->reporter, l->span,
                  "@subgroup_size(%u) lies outside the device's minSubgroupSize of %u and "
                  "maxSubgroupSize of %u",
                  size, target->least_subgroup_size, target->greatest_subgroup_size);
}

bool lower_needs_stage_setup(const struct wgsl_declaration *variable, const void *target)
{
    return variable->space == WGSL_SPACE_WORKGROUP ||
           (lower_storage_access(variable) & WGSL_WRITE &&
            !ir_target_has(target, IR_FEATURE_FRAGMENT_STORES));
}

static void begin_stage(struct wrapper *w, const struct wgsl_declaration *function)
{
    struct lowering *l = w->l;
    const struct wgsl_declarations *used = wgsl_search_from(&l->variables, function);

    if (wgsl_attribute(function->attributes, WGSL_WORD_subgroup_size))
        require_subgroup_size(l, w->function->subgroup_size);
    if (l->stage == IR_STAGE_COMPUTE)
        zero_workgroup_memory(w, used);
    /* A fragment shader has no workgroup variables, so `used` holds only writable storage.
     * VUID-RuntimeSpirv-NonWritable-06340. */
    if (l->stage == IR_STAGE_FRAGMENT && used->count) {
        l->span = used->items[0]->span;
        lower_require(l, IR_FEATURE_FRAGMENT_STORES, "writable storage in a fragment shader");
    }
}

static void end_stage(struct wrapper *w)
{
    struct lowering *l = w->l;
    struct ir_builder *b = &l->b;

    /* WebGPU's points are one pixel, and Vulkan needs their size written unless maintenance5 is on.
     * VUID-VkGraphicsPipelineCreateInfo-topology-08773. */
    if (l->stage == IR_STAGE_VERTEX && !l->target->has_default_point_size) {
        ir_id size =
            add_builtin(w, SpvStorageClassOutput, SpvBuiltInPointSize, ir_type(b, IR_F32, 1));
        ir_store(b, size, ir_f32(b, 1));
    }
    if (l->discarded && w->function->discards) {
        struct ir_if has_discarded = ir_if(b, ir_load(b, l->discarded));
        ir_terminate(b, IR_OP(Kill), IR_NONE);
        ir_end_if(b, &has_discarded);
    }
}

static const SpvExecutionModel models[WGSL_STAGE_COUNT] = {
    SpvExecutionModelVertex, SpvExecutionModelFragment, SpvExecutionModelGLCompute};

/* The fragment stage's origin: VUID-StandaloneSpirv-OriginLowerLeft-04653. */
void lower_declare_entry_point(struct ir_module *ir, const char *name, enum wgsl_stage stage,
                               ir_id function, struct ir_list interface)
{
    struct ir_list head =
        ir_join(ir, IR_LIST(models[stage], function), ir_literal_string(ir, name));

    ir_append(ir, IR_OP(EntryPoint), 0, ir_join(ir, head, interface));
    if (stage == WGSL_FRAGMENT)
        ir_add_execution_mode(ir, function, SpvExecutionModeOriginUpperLeft, IR_NONE);
}

struct wgsl_entry lower_entry_point(struct lowering *l, const struct wgsl_declaration *function,
                                    const struct wgsl_options *options)
{
    const struct wgsl_function *details = function->function;
    struct callee callee = lower_callee(function);
    struct wrapper w = {l, function, details, options};

    l->stage = ir_stage_of_model(models[details->stage]);
    l->span = function->span;
    w.id = ir_function(&l->b, ir_void_type(&l->b), IR_NONE, NULL);
    l->function = ir_def(l->ir, w.id);
    l->b.last_variable = NULL;
    lower_debug_name(l, w.id, function->name->text);
    lower_initialize_globals(l, function);
    l->span = function->span;
    lower_line(l, function->span);
    begin_stage(&w, function);
    for (uint32_t i = 0; i < details->parameter_count; i++) {
        const struct wgsl_declaration *parameter = details->parameters[i];

        l->span = parameter->span;
        ir_id input = read_input(&w, parameter->type, &parameter->io, parameter->name->text);
        VECTOR_PUSH(l->job, &l->arguments, (struct place){parameter->type, .id = input});
    }

    l->span = function->span;
    struct place result = {function->type, .id = lower_invoke(l, &callee, 0)};
    if (function->type)
        write_output(&w, &result, &details->result, "result");
    end_stage(&w);
    ir_end_function(&l->b);
    lower_declare_entry_point(l->ir, function->name->text, details->stage, w.id,
                              ir_list(w.interface.items, w.interface.count));
    if (details->stage == WGSL_COMPUTE)
        lower_declare_workgroup_size(l, function, w.id);
    lower_pending(l);
    return (struct wgsl_entry){
        function->name->text, l->stage,
        w.builtin_inputs[WGSL_WORD_subgroup_size - WGSL_FIRST_BUILTIN_VALUE] != 0,
        details->subgroup_size};
}
