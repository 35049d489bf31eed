/* Instructions that sample, read, write or query an image. */
#include "ir/analysis/pointers.h"
#include "ir/preamble.h"
#include "mend/polyfill/image_signature.h"
#include "mend/polyfill/site.h"

/* The operands of OpTypeImage. */
enum { SAMPLED_TYPE, DIM, DEPTH, ARRAYED, MULTISAMPLED, SAMPLED, FORMAT };

/* How far a handle is followed through copies, OpImage and OpSampledImage. */
enum { TRAIL_LIMIT = 64 };

struct access {
    ir_id operands[IMAGE_ROLE_COUNT];
    uint32_t roles, zeros; /* as bits */
    bool has_others;       /* image operands that no parameter can stand for */
    const struct ir_inst *image_type;
    struct image_parameters parameters;
};

/* --- Operands --- */

/* SPIR-V 3.2.13, "Image Operands". */
static void read_image_operands(const struct site *site, struct access *access, uint32_t index)
{
    static const struct {
        uint32_t bit;
        enum image_role role;
    } known[] = {
        {SpvImageOperandsBiasMask, IMAGE_BIAS},
        {SpvImageOperandsLodMask, IMAGE_LEVEL},
        {SpvImageOperandsGradMask, IMAGE_GRADIENT_X},
        {SpvImageOperandsGradMask, IMAGE_GRADIENT_Y},
        {SpvImageOperandsConstOffsetMask, IMAGE_OFFSET},
        {SpvImageOperandsOffsetMask, IMAGE_OFFSET},
        {SpvImageOperandsSampleMask, IMAGE_SAMPLE},
    };
    uint32_t mask = site->inst->arguments[index++];
    bool is_signed = ir_is_signed(site->variant.result);

    /* These change no result: a hint, and the extension that the texel's type implies. */
    uint32_t covered =
        SpvImageOperandsNontemporalMask |
        (is_signed ? SpvImageOperandsSignExtendMask : SpvImageOperandsZeroExtendMask);

    for (size_t i = 0; i < COUNT_OF(known); i++) {
        covered |= known[i].bit;
        if (mask & known[i].bit) {
            access->operands[known[i].role] = ir_argument(site->b, site->inst, index++);
            access->roles |= 1u << known[i].role;
        }
    }
    access->has_others = mask & ~covered;
}

static bool is_zero(const struct ir_builder *b, ir_id value)
{
    uint64_t bits;
    return !value || (ir_read_splat(b, value, &bits) && !bits);
}

static struct access read_access(const struct site *site)
{
    const struct ir_builder *b = site->b;
    const struct ir_inst *inst = site->inst, *type = ir_type_of(b, inst->arguments[0]);
    struct access access = {.roles = image_fixed_roles(inst->op)};
    uint32_t index = 1;

    access.image_type =
        type->op == IR_OP(TypeSampledImage) ? ir_def(b->module, type->arguments[0]) : type;
    for (enum image_role role = IMAGE_COORDINATES; role < IMAGE_ROLE_COUNT; role++) {
        if (access.roles >> role & 1)
            access.operands[role] = ir_argument(b, inst, index++);
    }
    if (index < inst->argument_count)
        read_image_operands(site, &access, index);

    /* A fetch without a level takes the first. */
    if (inst->op == IR_OP(ImageFetch) && !access.operands[IMAGE_SAMPLE])
        access.roles |= IMAGE_HAS(LEVEL);
    access.zeros = (is_zero(b, access.operands[IMAGE_LEVEL]) ? IMAGE_HAS(LEVEL) : 0) |
                   (is_zero(b, access.operands[IMAGE_COMPONENT]) ? IMAGE_HAS(COMPONENT) : 0);
    return access;
}

static bool match_signature(const struct site *site, struct access *access)
{
    return image_match_signature(site->inst->op, access->roles, access->zeros, site->variant,
                                 site->signature, &access->parameters);
}

static const struct wgsl_type *parameter_for(const struct site *site, const struct access *access,
                                             enum image_role role)
{
    int index = access->parameters.of[role];
    return index < 0 ? NULL : site->signature->operands[index];
}

/* A read may give fewer components than four, and a write may take fewer. */
static bool describe(struct site *site)
{
    ir_op op = site->inst->op;
    ir_id texel = op == IR_OP(ImageWrite) ? site->inst->arguments[2] : site->inst->type;

    site->variant = site_variant(site, texel, texel);
    if (op == IR_OP(ImageRead) || op == IR_OP(ImageWrite))
        site->variant.rows = 4;
    return true;
}

/* --- Handles --- */

/* An image without a format may hold any, so it suits only those that lose nothing. */
static bool has_format(const struct ir_inst *image, const struct wgsl_type *texture)
{
    SpvImageFormat format = wgsl_format(texture->format)->image_format;

    if (image->arguments[FORMAT] != SpvImageFormatUnknown)
        return image->arguments[FORMAT] == format;
    return format == SpvImageFormatRgba32f || format == SpvImageFormatRgba32i ||
           format == SpvImageFormatRgba32ui;
}

/* Vulkan ignores an image type's Depth. SPIR-V numbers the four dimensions as we do. */
static bool is_texture(const struct ir_builder *b, const struct ir_inst *image,
                       const struct wgsl_type *texture)
{
    bool is_storage = texture->flags & WGSL_IS_STORAGE;

    return image->op == IR_OP(TypeImage) &&
           ir_scalar_of(b, image->arguments[SAMPLED_TYPE]) == polyfill_ir_scalar(texture) &&
           image->arguments[DIM] == texture->dimension &&
           !image->arguments[ARRAYED] == !(texture->flags & WGSL_IS_ARRAYED) &&
           !image->arguments[MULTISAMPLED] == !(texture->flags & WGSL_IS_MULTISAMPLED) &&
           image->arguments[SAMPLED] == 1u + is_storage &&
           (!is_storage || has_format(image, texture));
}

/* Gives no id where the handle can be neither named nor passed (SPIR-V 2.16.1). */
static struct wgsl_host_handle handle_at(struct site *site, ir_id pointer)
{
    struct ir_access_path path;
    bool is_variable = ir_trace_pointer(site->b, pointer, &path);

    site->handles.are_non_uniform |= path.non_uniform;
    if (ir_storage_of(site->b, pointer) != SpvStorageClassUniformConstant || path.count > 1 ||
        !ir_pointee(site->b, pointer))
        return (struct wgsl_host_handle){0};
    if (is_variable && ir_pointee(site->b, path.root->result))
        return (struct wgsl_host_handle){path.root->result, path.count ? path.indices[0] : 0};
    if (path.root->op != IR_OP(FunctionParameter) ||
        (path.count && !ir_is_access_chain(ir_def(site->b->module, pointer))))
        return (struct wgsl_host_handle){0};
    return (struct wgsl_host_handle){path.count ? pointer : path.root->result};
}

/* `half` is the operand of OpSampledImage to follow. */
static struct wgsl_host_handle trace_handle(struct site *site, uint32_t half)
{
    ir_id id = site->inst->arguments[0];

    for (unsigned steps = 0; steps < TRAIL_LIMIT; steps++) {
        const struct ir_inst *inst = ir_def(site->b->module, id);

        site->handles.are_non_uniform |= ir_is_non_uniform(site->b, id);
        if (inst->op == IR_OP(Load))
            return handle_at(site, inst->arguments[0]);
        if (inst->op == IR_OP(FunctionParameter))
            return (struct wgsl_host_handle){id};
        if (inst->op == IR_OP(SampledImage))
            id = inst->arguments[half];
        else if (inst->op == IR_OP(Image) || inst->op == IR_OP(CopyObject))
            id = inst->arguments[0];
        else
            break;
    }
    return (struct wgsl_host_handle){0};
}

/* Whether the function may also do the one thing to a storage image that the instruction does not.
 */
static bool allows(const struct site *site, const struct access *access, enum wgsl_access wanted)
{
    struct ir_module *module = site->b->module;
    ir_id variable = site->handles.texture.id;
    bool reads = wanted == WGSL_READ;

    if (!(parameter_for(site, access, IMAGE_TEXTURE)->access & wanted) ||
        site->inst->op == (reads ? IR_OP(ImageRead) : IR_OP(ImageWrite)) ||
        site->inst->op == IR_OP(ImageQuerySize))
        return true;
    return ir_def(module, variable)->op == IR_OP(Variable) &&
           !ir_find_decoration(module, variable,
                               reads ? SpvDecorationNonReadable : SpvDecorationNonWritable) &&
           (access->image_type->arguments[FORMAT] != SpvImageFormatUnknown ||
            ir_has_capability(module, reads ? SpvCapabilityStorageImageReadWithoutFormat
                                            : SpvCapabilityStorageImageWriteWithoutFormat));
}

static const char *match(struct site *site)
{
    struct access access = read_access(site);

    if (access.has_others || !match_signature(site, &access))
        return "its signature does not cover the instruction's image and operands";
    if (!is_texture(site->b, access.image_type, parameter_for(site, &access, IMAGE_TEXTURE)))
        return "its texture has another type than the image";
    for (enum image_role role = IMAGE_COORDINATES; role < IMAGE_ROLE_COUNT; role++) {
        if (access.operands[role] && ir_width(ir_scalar_of(site->b, access.operands[role])) != 32)
            return "an operand of the instruction does not have 32 bits";
    }

    bool samples = parameter_for(site, &access, IMAGE_SAMPLER);
    site->handles.texture = trace_handle(site, 0);
    if (samples)
        site->handles.sampler = trace_handle(site, 1);
    if (!site->handles.texture.id || (samples && !site->handles.sampler.id))
        return "the image or the sampler comes from neither a descriptor binding nor a parameter";
    if (!allows(site, &access, WGSL_READ) || !allows(site, &access, WGSL_WRITE))
        return "its texture has an access mode that the image may not allow";
    return NULL;
}

/* --- The call --- */

/* Vulkan, "(u,v,w,a) to (i,j,k,l,n) Transformation and Array Layer Selection". */
static ir_id layer_index(struct ir_builder *b, ir_id layer, const struct wgsl_type *parameter)
{
    if (!wgsl_is_integer(parameter->scalar) || ir_is_integer(ir_scalar_of(b, layer)))
        return layer;
    ir_id rounded = ir_unary(b, IR_GLSL(RoundEven), layer), first = ir_f32(b, 0);
    return ir_convert(b, IR_U32,
                      ir_ternary(b, IR_GLSL(NClamp), rounded, first, ir_f32(b, UINT16_MAX)));
}

static ir_id padded(struct ir_builder *b, ir_id texel)
{
    ir_id parts[4] = {texel};
    uint32_t count = 1;

    for (uint32_t i = ir_components(b, texel); i < 4; i++)
        parts[count++] = ir_constant(b, ir_scalar_of(b, texel), 0);
    return ir_vector(b, ir_list(parts, count));
}

static ir_id value_for(const struct site *site, const struct access *access, enum image_role role)
{
    struct ir_builder *b = site->b;
    const struct wgsl_type *parameter = parameter_for(site, access, role);
    ir_id value = access->operands[role];

    if (role == IMAGE_COORDINATES) /* SPIR-V allows unused components after them */
        return ir_slice(b, value, 0, parameter->rows);
    if (role == IMAGE_LAYER)
        return layer_index(b,
                           ir_extract(b, access->operands[IMAGE_COORDINATES],
                                      parameter_for(site, access, IMAGE_COORDINATES)->rows),
                           parameter);
    if (role == IMAGE_TEXEL)
        return padded(b, value);
    return value ? value : ir_u32(b, 0);
}

static void pass_operands(const struct site *site, ir_id *arguments)
{
    struct access access = read_access(site);

    match_signature(site, &access);
    for (enum image_role role = 0; role < IMAGE_ROLE_COUNT; role++) {
        const struct wgsl_type *parameter = parameter_for(site, &access, role);

        if (!parameter)
            continue;
        arguments[access.parameters.of[role]] =
            wgsl_is_handle(parameter)
                ? wgsl_handle_argument(site->b->module, role == IMAGE_TEXTURE
                                                            ? site->handles.texture
                                                            : site->handles.sampler)
                : site_as_parameter(site->b, parameter, value_for(site, &access, role));
    }
}

static ir_id take_result(const struct site *site, ir_id returned)
{
    ir_id type = site->inst->type;

    if (!type)
        return 0;
    return site_as_declared(site->b, type,
                            ir_slice(site->b, returned, 0, ir_components(site->b, type)));
}

const struct site_kind site_of_image = {describe, match, pass_operands, take_result};
