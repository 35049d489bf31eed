/* What GLSL cannot say of a module and its variables: the entry point's name, execution modes,
 * decorations of built-ins, unsized arrays of descriptors, and the OpStrings that rules match. Only
 * the original's capabilities are sure to be enabled, and those that need no feature. */
#include "mend/glsl/steps.h"

#include "ir/analysis/calls.h"
#include "ir/analysis/pointers.h"
#include "ir/analysis/resources.h"
#include "ir/analysis/type_traits.h"
#include "ir/analysis/uses.h"

/* The instruction in `module` with the same op and the same arguments from `first` on, or NULL. */
static const struct ir_inst *find_like(const struct ir_module *module, const struct ir_inst *inst,
                                       uint32_t first)
{
    IR_FOR_EACH_IN(other, module, inst->section) {
        if (other->op == inst->op && other->argument_count == inst->argument_count &&
            !memcmp(other->arguments + first, inst->arguments + first,
                    (inst->argument_count - first) * sizeof(uint32_t)))
            return other;
    }
    return NULL;
}

/* --- The entry point --- */

/* A pipeline must provide every resource that is listed, and glslang lists all that are declared.
 */
static void restore_entry_point(struct glsl_shader original, struct glsl_shader *compiled)
{
    struct ir_module *module = compiled->b->module;
    const struct ir_inst *inst = compiled->entry.inst;
    ir_id_list variables = {0};
    struct ir_binding binding;

    for (uint32_t i = compiled->entry.first_variable; i < inst->argument_count; i++) {
        ir_id variable = inst->arguments[i];

        if (!ir_binding_of(module, variable, &binding) || ir_is_used(module, variable))
            VECTOR_PUSH(module->job, &variables, variable);
    }
    ir_entry_set(module, &compiled->entry, original.entry.name,
                 ir_list(variables.items, variables.count));
}

/* Selectors look at the strings, and passes at each other's marks. */
static void restore_sources(const struct ir_module *original, struct ir_module *compiled)
{
    const struct ir_inst *first = ir_next(&compiled->markers[IR_SOURCES]);

    IR_FOR_EACH_IN(inst, original, IR_SOURCES) {
        if (inst->op == IR_OP(String) || ir_is_mark(original, inst))
            ir_insert(compiled, first, inst->op, 0, 0, ir_arguments_from(inst, 0));
    }
}

/* --- Capabilities and extensions --- */

/* Vulkan, "Vulkan Environment for SPIR-V": those that need only Vulkan 1.0. */
static bool every_device_has(uint32_t capability)
{
    switch (capability) {
    case SpvCapabilityMatrix:
    case SpvCapabilityShader:
    case SpvCapabilityInputAttachment:
    case SpvCapabilitySampled1D:
    case SpvCapabilityImage1D:
    case SpvCapabilitySampledBuffer:
    case SpvCapabilityImageBuffer:
    case SpvCapabilityImageQuery:
    case SpvCapabilityDerivativeControl:
    case SpvCapabilityStorageImageExtendedFormats:
        return true;
    default:
        return false;
    }
}

/* SPIR-V, "Capability": each kind of subgroup operation implicitly declares the basic kind. */
static bool is_implied(const struct ir_module *module, uint32_t capability)
{
    for (uint32_t kind = SpvCapabilityGroupNonUniformVote; kind <= SpvCapabilityGroupNonUniformQuad;
         kind++) {
        if (capability == SpvCapabilityGroupNonUniform && ir_has_capability(module, kind))
            return true;
    }
    return false;
}

/* Only those of the original are sure to be enabled. glslang often takes another of several that
 * would do, or adds one for a type that it only declares. */
static const char *restore_capabilities(const struct ir_module *original,
                                        struct ir_module *compiled)
{
    const char *taken_away = NULL;

    for (enum ir_section section = IR_CAPABILITIES; section <= IR_EXTENSIONS; section++) {
        IR_FOR_EACH_IN(inst, compiled, section) {
            bool is_capability = section == IR_CAPABILITIES;

            if (find_like(original, inst, 0) ||
                (is_capability && (every_device_has(inst->arguments[0]) ||
                                   is_implied(original, inst->arguments[0]))))
                continue;
            if (!taken_away)
                taken_away = is_capability ? ir_capability_name(inst->arguments[0])
                                           : ir_string(compiled, inst, 0);
            ir_remove(compiled, inst);
        }
        IR_FOR_EACH_IN(inst, original, section)
            if (!find_like(compiled, inst, 0))
                ir_append(compiled, inst->op, 0, ir_arguments_from(inst, 0));
    }
    return taken_away;
}

/* --- Execution modes --- */

enum { FUNCTION, MODE, OPERANDS };

static bool is_spacing(uint32_t mode)
{
    return mode >= SpvExecutionModeSpacingEqual && mode <= SpvExecutionModeSpacingFractionalOdd;
}

static bool is_vertex_order(uint32_t mode)
{
    return mode == SpvExecutionModeVertexOrderCw || mode == SpvExecutionModeVertexOrderCcw;
}

/* Whether the text has the say, so that a person can change the mode. SPIR-V lets either stage of
 * tessellation set the modes of both, and GLSL does not. */
static bool glsl_says(uint32_t mode, enum ir_stage stage)
{
    if (stage == IR_STAGE_TESSELLATION_CONTROL && mode <= SpvExecutionModeOutputTriangleStrip)
        return mode == SpvExecutionModeOutputVertices;
    if (stage == IR_STAGE_TESSELLATION_EVALUATION && mode == SpvExecutionModeOutputVertices)
        return false;
    return (mode <= SpvExecutionModeOutputTriangleStrip && mode != SpvExecutionModeXfb &&
            mode != SpvExecutionModeDepthUnchanged) ||
           mode == SpvExecutionModeLocalSizeId || mode == SpvExecutionModeOutputPrimitivesEXT ||
           mode == SpvExecutionModeOutputLinesEXT || mode == SpvExecutionModeOutputTrianglesEXT;
}

/* glslang spells out the defaults, which would contradict the control stage. */
static void drop_default_mode(struct glsl_shader original, struct ir_module *compiled,
                              bool (*is_of_kind)(uint32_t mode), uint32_t fallback)
{
    IR_FOR_EACH_IN(mode, original.b->module, IR_EXECUTION_MODES)
        if (mode->arguments[FUNCTION] == original.entry.function &&
            is_of_kind(mode->arguments[MODE]))
            return;
    IR_FOR_EACH_IN(mode, compiled, IR_EXECUTION_MODES)
        if (mode->arguments[MODE] == fallback)
            ir_remove(compiled, mode);
}

static void restore_fast_math_default(struct glsl_shader original, const struct ir_inst *mode,
                                      struct glsl_shader compiled)
{
    enum ir_scalar scalar = ir_scalar_of(original.b, ir_argument(original.b, mode, OPERANDS));
    uint64_t flags;

    if (!ir_is_float(scalar) ||
        !ir_read_constant(original.b, ir_argument(original.b, mode, OPERANDS + 1), 0, &flags))
        job_fail(original.b->job, FAILURE_UNSUPPORTED, "its FPFastMathDefault cannot be kept");

    ir_id type = ir_type(compiled.b, scalar, 1);
    ir_id value = ir_u32(compiled.b, (uint32_t)flags);
    ir_append(compiled.b->module, mode->op, 0,
              IR_LIST(compiled.entry.function, SpvExecutionModeFPFastMathDefault, type, value));
}

static void restore_modes(struct glsl_shader original, struct glsl_shader compiled)
{
    struct ir_module *module = compiled.b->module;

    drop_default_mode(original, module, is_spacing, SpvExecutionModeSpacingEqual);
    drop_default_mode(original, module, is_vertex_order, SpvExecutionModeVertexOrderCcw);
    IR_FOR_EACH_IN(mode, original.b->module, IR_EXECUTION_MODES) {
        uint32_t kind = mode->arguments[MODE];

        if (mode->arguments[FUNCTION] != original.entry.function ||
            glsl_says(kind, original.entry.stage))
            continue;
        if (kind == SpvExecutionModeFPFastMathDefault)
            restore_fast_math_default(original, mode, compiled);
        else if (mode->op == IR_OP(ExecutionModeId))
            job_fail(module->job, FAILURE_UNSUPPORTED, "its execution mode %u cannot be kept",
                     kind);
        else if (!find_like(module, mode, MODE))
            ir_add_execution_mode(module, compiled.entry.function, kind,
                                  ir_arguments_from(mode, OPERANDS));
    }
}

/* --- Arrays of descriptors --- */

static bool leads_to_descriptor(const struct ir_builder *b, const struct ir_use *use)
{
    const struct ir_inst *inst = use->inst;

    return use->certain && inst->type &&
           (ir_is_access_chain(inst) || inst->op == IR_OP(ImageTexelPointer) ||
                    inst->op == IR_OP(CopyObject)
                ? use->index == 0
                : ir_is_handle(b, inst->result) && inst->op != IR_OP(Phi));
}

/* The pointers and handles that come from an array of descriptors. */
static ir_id_list derived_from(struct ir_builder *b, ir_id array)
{
    ir_id_list found = {0};
    struct map seen = {0};

    for (uint32_t i = 0; i <= found.count; i++) {
        IR_FOR_EACH_USE(use, b->module, i ? found.items[i - 1] : array) {
            if (leads_to_descriptor(b, use) && !map_at(b->job, &seen, use->inst->result)->number++)
                VECTOR_PUSH(b->job, &found, use->inst->result);
        }
    }
    return found;
}

/* The binding of an array of descriptors as a key; 0 for any other global. */
static uint64_t array_key(struct ir_builder *b, const struct ir_inst *global)
{
    ir_id type = global->op == IR_OP(Variable) ? ir_pointee(b, global->result) : 0;
    struct ir_binding at;

    if (!type || ir_type_under_arrays(b, type)->result == type ||
        !ir_binding_of(b->module, global->result, &at))
        return 0;
    return ir_binding_key(at) + 1;
}

/* glslang does not always take `nonuniformEXT` as far as the operand that Vulkan looks at:
 * VUID-RuntimeSpirv-NonUniform-06274. */
static void restore_non_uniform(struct ir_builder *original, struct ir_builder *b)
{
    struct map divergent = {0};

    IR_FOR_EACH_IN(global, original->module, IR_GLOBALS) {
        uint64_t key = array_key(original, global);
        ir_id_list derived = key ? derived_from(original, global->result) : (ir_id_list){0};

        VECTOR_FOR_EACH(const ir_id, id, &derived)
            if (ir_is_non_uniform(original, *id))
                map_at(b->job, &divergent, key)->number = true;
    }
    IR_FOR_EACH_IN(global, b->module, IR_GLOBALS) {
        if (!map_get(&divergent, array_key(b, global)).number)
            continue;
        ir_id_list derived = derived_from(b, global->result);

        VECTOR_FOR_EACH(const ir_id, id, &derived)
            ir_ensure_decoration(b->module, *id, SpvDecorationNonUniform);
    }
}

/* glslang sizes an array by its greatest index if all are constants. */
static void restore_runtime_arrays(struct ir_builder *original, struct ir_builder *b)
{
    struct map unsized = {0};

    IR_FOR_EACH_IN(global, original->module, IR_GLOBALS) {
        uint64_t key = array_key(original, global);

        if (key && ir_def(original->module, ir_pointee(original, global->result))->op ==
                       IR_OP(TypeRuntimeArray))
            map_at(b->job, &unsized, key)->number = true;
    }
    IR_FOR_EACH_IN(global, b->module, IR_GLOBALS) {
        if (!map_get(&unsized, array_key(b, global)).number)
            continue;
        ir_id element = ir_element_type(b, ir_pointee(b, global->result), 0);
        ir_id array = ir_intern(b, IR_OP(TypeRuntimeArray), 0, IR_LIST(element));

        ir_set_type(b->module, global, ir_pointer_type(b, global->arguments[0], array));
    }
}

/* --- Built-ins --- */

/* GLSL cannot qualify most of them. */
static void copy_qualifiers(struct ir_module *original, struct glsl_built_in from,
                            struct ir_module *compiled, struct glsl_built_in to)
{
    static const SpvDecoration kinds[] = {SpvDecorationVolatile, SpvDecorationCentroid,
                                          SpvDecorationSample, SpvDecorationNoPerspective,
                                          SpvDecorationInvariant};

    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (!ir_find_member_decoration(original, from.target, from.member, kinds[i]) ||
            ir_find_member_decoration(compiled, to.target, to.member, kinds[i]))
            continue;
        if (to.member == IR_WHOLE)
            ir_decorate(compiled, to.target, kinds[i], IR_NONE);
        else
            ir_decorate_member(compiled, to.target, to.member, kinds[i], IR_NONE);
    }
}

static void restore_built_in_qualifiers(struct ir_module *original, struct ir_module *compiled)
{
    struct glsl_built_in from, to;

    IR_FOR_EACH_IN(old, original, IR_ANNOTATIONS) {
        if (!glsl_built_in_of(old, &from))
            continue;
        IR_FOR_EACH_IN(new, compiled, IR_ANNOTATIONS)
            if (glsl_built_in_of(new, &to) && to.kind == from.kind)
                copy_qualifiers(original, from, compiled, to);
    }
}

const char *glsl_restore(struct glsl_shader original, struct glsl_shader compiled)
{
    struct ir_module *from = original.b->module, *to = compiled.b->module;
    const char *taken_away = restore_capabilities(from, to);

    to->version = from->version;
    glsl_repair(compiled.b);
    restore_entry_point(original, &compiled);
    restore_sources(from, to);
    restore_modes(original, compiled);
    restore_built_in_qualifiers(from, to);
    restore_runtime_arrays(original.b, compiled.b);
    restore_non_uniform(original.b, compiled.b);
    glsl_restore_instructions(original.b, compiled.b);
    return taken_away;
}
