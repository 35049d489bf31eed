#include "mend/glsl/steps.h"

#include "base/hash.h"
#include "ir/analysis/pointers.h"
#include "ir/analysis/resources.h"
#include "ir/analysis/type_traits.h"
#include "ir/analysis/uses.h"
#include "passes/generic/generic.h"
#include "passes/walk.h"

/* SPIR-V 2.17, "Universal Limits". */
enum { NESTING_LIMIT = 255 };

/* --- What cannot be helped --- */

/* SPIRV-Cross 1.4.304 looks through arrays of addresses, without end if they lead back. `visits` is
 * 1 for a structure that is being looked through, and then 2. */
static void check_nesting(const struct ir_builder *b, struct map *visits,
                          const struct ir_inst *type, unsigned depth)
{
    uintptr_t visit = map_get(visits, type->result).number;

    if (type->op != IR_OP(TypeStruct) || visit == 2)
        return;
    if (visit || depth > NESTING_LIMIT)
        job_fail(b->job, FAILURE_UNSUPPORTED,
                 "SPIRV-Cross cannot take a structure that holds an array of its own addresses");
    map_at(b->job, visits, type->result)->number = 1;
    for (uint32_t i = 0; i < type->argument_count; i++) {
        const struct ir_inst *member = ir_type_under_arrays(b, type->arguments[i]);
        bool is_array = member->result != type->arguments[i];

        for (unsigned k = 0; is_array && member->op == IR_OP(TypePointer) && k < NESTING_LIMIT; k++)
            member = ir_type_under_arrays(b, member->arguments[1]);
        check_nesting(b, visits, member, depth + 1);
    }
    map_at(b->job, visits, type->result)->number = 2;
}

static void check_globals(const struct ir_builder *b)
{
    struct map visits = {0};

    IR_FOR_EACH_IN(inst, b->module, IR_GLOBALS) {
        check_nesting(b, &visits, inst, 0);
        if (inst->op == IR_OP(SpecConstantOp) && inst->arguments[0] == SpvOpSMod &&
            ir_width(ir_scalar_of(b, inst->type)) == 16)
            job_fail(b->job, FAILURE_UNSUPPORTED,
                     "glslang gets a constant OpSMod of 16 bits wrong");
    }
}

/* --- What is only in the way --- */

static bool is_debug_information(const struct ir_module *module, const struct ir_inst *inst)
{
    if (inst->op != IR_OP(ExtInst) && inst->op != IR_OP(ExtInstWithForwardRefsKHR))
        return false;

    const struct ir_inst *set = ir_def(module, inst->arguments[0]);
    const char *name = set->op == IR_OP(ExtInstImport) ? ir_string(module, set, 0) : "";
    return strstr(name, "DebugInfo") ||
           (ir_is_non_semantic(module, inst) && !strstr(name, "DebugPrintf"));
}

void glsl_strip(struct ir_module *module)
{
    IR_FOR_EACH(inst, &module->markers[IR_GLOBALS], &module->markers[IR_GRAPHS])
        if (is_debug_information(module, inst))
            ir_remove(module, inst);
}

/* The entry point becomes `main`, and two functions may differ only in types that GLSL lacks. */
static void drop_clashing_names(struct ir_module *module)
{
    struct map taken = {0};

    map_at(module->job, &taken, hash_bytes("main", strlen("main")))->number = true;
    IR_FOR_EACH_IN(inst, module, IR_NAMES) {
        if (inst->op != IR_OP(Name) || ir_def(module, inst->arguments[0])->op != IR_OP(Function))
            continue;
        const char *name = ir_string(module, inst, 1);

        /* glslang's names go on with the parameters. */
        if (map_at(module->job, &taken, hash_bytes(name, strcspn(name, "(")))->number++)
            ir_remove(module, inst);
    }
}

static bool is_variable_pointer(const struct ir_builder *b, const struct ir_inst *inst)
{
    SpvStorageClass storage = inst->type ? ir_storage_of(b, inst->type) : SpvStorageClassMax;

    return (storage == SpvStorageClassStorageBuffer || storage == SpvStorageClassWorkgroup) &&
           inst->op != IR_OP(Variable) && inst->op != IR_OP(CopyObject) &&
           !ir_is_access_chain(inst);
}

/* SPIRV-Cross turns the capability down, and some compilers always declare it. */
static void drop_idle_variable_pointers(struct ir_builder *b)
{
    IR_FOR_EACH(inst, &b->module->markers[IR_GLOBALS], &b->module->markers[IR_GRAPHS])
        if (is_variable_pointer(b, inst))
            return;
    ir_remove_capability(b->module, SpvCapabilityVariablePointers);
    ir_remove_capability(b->module, SpvCapabilityVariablePointersStorageBuffer);
}

/* SPIRV-Cross would write `invariant gl_Position`, a name that a mesh shader lacks. It is restored
 * with the other qualifiers of built-ins. */
static void drop_mesh_invariance(struct ir_module *module)
{
    IR_FOR_EACH_IN(inst, module, IR_ANNOTATIONS) {
        struct glsl_built_in built_in;

        if (!glsl_built_in_of(inst, &built_in))
            continue;
        const struct ir_decoration *invariant = ir_find_member_decoration(
            module, built_in.target, built_in.member, SpvDecorationInvariant);
        if (invariant)
            ir_remove(module, invariant->inst);
    }
}

/* --- Single instructions. Each rewrite gives a new value, or 0 to keep the old. --- */

/* GLSL's != is unordered and its == ordered, and SPIRV-Cross uses them for the other two as well.
 */
static ir_id ordered_not_equal(struct ir_builder *b, const struct ir_inst *inst)
{
    ir_id x = inst->arguments[0], y = inst->arguments[1];
    ir_id less = ir_binary(b, IR_OP(FOrdLessThan), x, y);

    return ir_or(b, less, ir_binary(b, IR_OP(FOrdGreaterThan), x, y));
}

static ir_id unordered_equal(struct ir_builder *b, const struct ir_inst *inst)
{
    return ir_not(b, ordered_not_equal(b, inst));
}

/* SPIRV-Cross truncates the quotient by way of an int, which overflows. */
static ir_id float_remainder(struct ir_builder *b, const struct ir_inst *inst)
{
    ir_id x = inst->arguments[0], y = inst->arguments[1];
    ir_id quotient = ir_unary(b, IR_GLSL(Trunc), ir_binary(b, IR_OP(FDiv), x, y));

    return ir_subtract(b, x, ir_multiply(b, y, quotient));
}

static ir_id with_sign(struct ir_builder *b, ir_id integer, bool is_signed)
{
    return ir_bitcast(b, ir_integer(ir_width(ir_scalar_of(b, integer)), is_signed), integer);
}

/* glslang folds abs() and sign() rightly only for integers of 32 bits. */
static ir_id absolute_value(struct ir_builder *b, const struct ir_inst *inst)
{
    ir_id x = inst->arguments[0];

    if (ir_width(ir_scalar_of(b, x)) == 32)
        return 0;
    return ir_build(b, IR_GLSL(SMax), inst->type, IR_LIST(x, ir_unary(b, IR_OP(SNegate), x)));
}

static ir_id sign(struct ir_builder *b, const struct ir_inst *inst)
{
    if (ir_width(ir_scalar_of(b, inst->type)) == 32)
        return 0;

    ir_id minus_one = ir_constant_like(b, inst->type, ir_all_bits(ir_scalar_of(b, inst->type)));
    ir_id one = ir_constant_like(b, inst->type, 1);
    return ir_build(b, IR_GLSL(SClamp), inst->type, IR_LIST(inst->arguments[0], minus_one, one));
}

/* It folds % wrongly for signed integers of 16 bits. */
static ir_id modulo(struct ir_builder *b, const struct ir_inst *inst)
{
    if (ir_width(ir_scalar_of(b, inst->type)) != 16)
        return 0;

    ir_id x = ir_convert(b, IR_I32, with_sign(b, inst->arguments[0], true));
    ir_id y = ir_convert(b, IR_I32, with_sign(b, inst->arguments[1], true));
    return ir_build(b, IR_OP(SConvert), inst->type, IR_LIST(ir_binary(b, inst->op, x, y)));
}

/* An operand that GLSL has only as an int. */
static ir_id second_as_int(struct ir_builder *b, const struct ir_inst *inst)
{
    ir_id operand = with_sign(b, inst->arguments[1], true);

    if (ir_scalar_of(b, operand) == IR_I64) {
        ir_id low = ir_number_like(b, operand, INT32_MIN);
        operand =
            ir_ternary(b, IR_GLSL(SClamp), operand, low, ir_number_like(b, operand, INT32_MAX));
    }
    ir_set_argument(b->module, inst, 1, ir_convert(b, IR_I32, operand));
    return 0;
}

/* Translators that keep all values as integers cast there and back, which would bury the text. */
static ir_id cancel_bitcasts(struct ir_builder *b, const struct ir_inst *inst)
{
    const struct ir_inst *inner = ir_def(b->module, inst->arguments[0]);

    if (inner->op != IR_OP(Bitcast) || ir_def(b->module, inner->arguments[0])->type != inst->type ||
        ir_is_decorated(b->module, inst->result))
        return 0;
    IR_FOR_EACH_USE(use, b->module, inst->result)
        if (use->certain && use->inst->parent)
            ir_set_argument(b->module, use->inst, use->index, inner->arguments[0]);
    if (!ir_is_used(b->module, inst->result))
        ir_remove(b->module, inst);
    if (!ir_is_used(b->module, inner->result))
        ir_remove(b->module, inner);
    return 0;
}

static ir_id cast(struct ir_builder *b, enum ir_scalar to, ir_id value)
{
    enum ir_scalar from = ir_scalar_of(b, value);

    if (from == IR_U32 && to == IR_F64)
        return ir_build(b, IR_GLSL(PackDouble2x32), ir_type(b, to, 1), IR_LIST(value));
    if (from == IR_F64 && to == IR_U32)
        return ir_build(b, IR_GLSL(UnpackDouble2x32), ir_type(b, to, 2), IR_LIST(value));
    return ir_bitcast(b, to, value);
}

static ir_id cast_in_parts(struct ir_builder *b, enum ir_scalar to, ir_id value, uint32_t count)
{
    uint32_t parts[IR_COMPONENT_LIMIT], size = ir_components(b, value) / count;

    for (uint32_t i = 0; i < count; i++)
        parts[i] = cast(b, to, ir_slice(b, value, i * size, size));
    return ir_vector(b, ir_list(parts, count));
}

/* Of the casts that change the number of components, SPIRV-Cross knows only those between a vector
 * and a scalar, and only for unsigned integers and floats of 16 bits. */
static ir_id rewrite_bitcast(struct ir_builder *b, const struct ir_inst *inst)
{
    ir_id value = inst->arguments[0];
    enum ir_scalar from = ir_scalar_of(b, value), to = ir_scalar_of(b, inst->type);

    if (from == IR_OTHER || ir_width(from) == ir_width(to))
        return cancel_bitcasts(b, inst);
    if (ir_is_signed(from) || from == IR_F32)
        value = with_sign(b, value, false);

    enum ir_scalar via = ir_is_signed(to) || to == IR_F32 ? ir_integer(ir_width(to), false) : to;
    uint32_t count = MIN(ir_components(b, value), ir_components(b, inst->type));
    return ir_bitcast(b, to, cast_in_parts(b, via, value, count));
}

static const struct {
    ir_op op;
    ir_id (*build)(struct ir_builder *b, const struct ir_inst *inst);
} rewrites[] = {
    {IR_OP(FOrdNotEqual), ordered_not_equal},
    {IR_OP(FUnordEqual), unordered_equal},
    {IR_OP(FRem), float_remainder},
    {IR_GLSL(SAbs), absolute_value},
    {IR_GLSL(SSign), sign},
    {IR_OP(SMod), modulo},
    {IR_GLSL(Ldexp), second_as_int},
    {IR_GLSL(InterpolateAtSample), second_as_int},
    {IR_OP(Bitcast), rewrite_bitcast},
};

static void rewrite(struct ir_builder *b, const struct ir_inst *inst)
{
    for (size_t i = 0; i < COUNT_OF(rewrites); i++) {
        if (inst->op != rewrites[i].op || ir_scalar_of(b, inst->type) == IR_OTHER)
            continue;
        ir_place_before(b, inst);

        ir_id value = rewrites[i].build(b, inst);
        if (value) {
            ir_detach(b->module, inst);
            ir_set_result(b->module, ir_def(b->module, value), inst->result);
        }
        return;
    }
}

/* SPIRV-Cross lacks them. */
static void expand_integer_dots(struct ir_module *module)
{
    const struct pass_value dots = {.text = "OpSDot+OpUDot+OpSUDot"};

    pass_walk_alone(module, (unsigned)pass_find(pass_expand.name), dots, &pass_offline_device);
}

/* --- The Vulkan memory model --- */

/* The accesses, joined over a module, to images and to buffers. */
struct accesses {
    uint32_t images, buffers;
};

static void note_access(const struct ir_builder *b, const struct ir_inst *inst,
                        struct accesses *accesses)
{
    uint32_t access = glsl_memory_access(inst);

    if (!access)
        return;
    SpvStorageClass storage = ir_storage_of(b, inst->arguments[0]);
    if (storage == SpvStorageClassMax)
        accesses->images |= access;
    else if (storage == SpvStorageClassStorageBuffer || storage == SpvStorageClassUniform ||
             storage == SpvStorageClassPhysicalStorageBuffer)
        accesses->buffers |= access;
}

static void qualify(struct ir_builder *b, ir_id target, uint32_t access)
{
    const struct ir_inst *inst = ir_def(b->module, target);
    uint32_t kind =
        access & SpvMemoryAccessVolatileMask ? SpvDecorationVolatile : SpvDecorationCoherent;

    if (!(access & (SpvMemoryAccessVolatileMask | SpvMemoryAccessNonPrivatePointerMask)))
        return;
    if (inst->op == IR_OP(Variable))
        ir_ensure_decoration(b->module, target, kind);
    for (uint32_t i = 0; inst->op == IR_OP(TypeStruct) && i < inst->argument_count; i++) {
        if (!ir_find_member_decoration(b->module, target, i, kind))
            ir_decorate_member(b->module, target, i, kind, IR_NONE);
    }
}

/* SPIRV-Cross drops the operands that order a single access. The qualifiers promise more, and
 * glslang turns them into such operands again. */
static void qualify_memory(struct ir_builder *b, struct accesses accesses)
{
    IR_FOR_EACH_IN(global, b->module, IR_GLOBALS) {
        enum ir_descriptor descriptor = ir_descriptor_of(b, global);

        if (descriptor == IR_DESCRIPTOR_STORAGE_IMAGE ||
            descriptor == IR_DESCRIPTOR_STORAGE_TEXEL_BUFFER)
            qualify(b, global->result, accesses.images);
        else if (descriptor == IR_DESCRIPTOR_STORAGE_BUFFER)
            qualify(b, global->result, accesses.buffers);
        else if (global->op == IR_OP(TypePointer) &&
                 global->arguments[0] == SpvStorageClassPhysicalStorageBuffer &&
                 ir_find_decoration(b->module, global->arguments[1], SpvDecorationBlock))
            qualify(b, global->arguments[1], accesses.buffers);
    }
}

void glsl_prepare(struct ir_builder *b)
{
    struct accesses accesses = {0};

    check_globals(b);
    expand_integer_dots(b->module);
    IR_FOR_EACH_IN(inst, b->module, IR_FUNCTIONS) {
        note_access(b, inst, &accesses);
        rewrite(b, inst);
    }
    qualify_memory(b, accesses);
    drop_clashing_names(b->module);
    drop_idle_variable_pointers(b);
    if (ir_stages(b->module) == IR_STAGE_MESH)
        drop_mesh_invariance(b->module);
}
