#include "mend/polyfill/image_signature.h"

enum { CUBE_AXES = 3 };

static bool is_sampling(ir_op op)
{
    return op <= IR_OP(ImageSampleProjDrefExplicitLod);
}

static bool is_projective(ir_op op)
{
    return is_sampling(op) && op >= IR_OP(ImageSampleProjImplicitLod);
}

/* The eight sampling instructions alternate, and then come in pairs without and with Dref. */
static bool is_explicit(ir_op op)
{
    return is_sampling(op) && (op - IR_OP(ImageSampleImplicitLod)) & 1;
}

static bool is_gather(ir_op op)
{
    return op == IR_OP(ImageGather) || op == IR_OP(ImageDrefGather);
}

uint32_t image_fixed_roles(ir_op op)
{
    const uint32_t addressed = IMAGE_HAS(TEXTURE) | IMAGE_HAS(COORDINATES);
    const uint32_t sampled = addressed | IMAGE_HAS(SAMPLER);

    if (is_sampling(op))
        return sampled | ((op - IR_OP(ImageSampleImplicitLod)) & 2 ? IMAGE_HAS(REFERENCE) : 0);
    switch (op) {
    case IR_OP(ImageGather):
        return sampled | IMAGE_HAS(COMPONENT);
    case IR_OP(ImageDrefGather):
        return sampled | IMAGE_HAS(REFERENCE);
    case IR_OP(ImageQueryLod):
        return sampled;
    case IR_OP(ImageFetch):
    case IR_OP(ImageRead):
        return addressed;
    case IR_OP(ImageWrite):
        return addressed | IMAGE_HAS(TEXEL);
    case IR_OP(ImageQuerySizeLod):
        return IMAGE_HAS(TEXTURE) | IMAGE_HAS(LEVEL);
    default:
        return IMAGE_HAS(TEXTURE);
    }
}

/* SPIR-V 3.3.10, "Image Instructions". */
static bool suits_texture(ir_op op, const struct wgsl_type *texture,
                          struct polyfill_variant variant)
{
    bool is_storage = texture->flags & WGSL_IS_STORAGE, is_cube = texture->dimension == WGSL_CUBE;
    bool is_multisampled = texture->flags & WGSL_IS_MULTISAMPLED;
    bool is_arrayed = texture->flags & WGSL_IS_ARRAYED,
         has_levels = !is_storage && !is_multisampled;

    /* SPIR-V's format for bgra8unorm is Unknown, and WGSL's external textures are no images. */
    if (texture->format == WGSL_WORD_bgra8unorm || texture->word == WGSL_WORD_texture_external ||
        (op <= IR_OP(ImageWrite) && polyfill_ir_scalar(texture) != variant.result))
        return false;
    switch (op) {
    case IR_OP(ImageFetch):
        return !is_storage && !is_cube;
    case IR_OP(ImageRead):
    case IR_OP(ImageWrite):
        return is_storage;
    case IR_OP(ImageQuerySizeLod):
    case IR_OP(ImageQuerySize):
        return has_levels == (op == IR_OP(ImageQuerySizeLod)) &&
               variant.rows == (is_cube ? 2 : texture->dimension + 1) + is_arrayed;
    case IR_OP(ImageQuerySamples):
        return is_multisampled;
    default:
        return has_levels && !(is_projective(op) && (is_cube || is_arrayed)) &&
               !(is_gather(op) && !is_cube && texture->dimension != WGSL_2D);
    }
}

struct matcher {
    const struct wgsl_signature *signature;
    struct image_parameters *parameters;
    uint32_t next;
};

static const struct wgsl_type *peek(const struct matcher *m)
{
    return m->next < m->signature->operand_count ? m->signature->operands[m->next] : NULL;
}

static bool take_if(struct matcher *m, enum image_role role, bool condition)
{
    if (condition)
        m->parameters->of[role] = (int)m->next++;
    return condition;
}

static bool take_handle(struct matcher *m, enum image_role role, enum wgsl_type_kind kind)
{
    return take_if(m, role, peek(m) && peek(m)->kind == kind);
}

static bool take(struct matcher *m, enum image_role role, enum wgsl_scalar scalar, uint32_t rows)
{
    return take_if(m, role, polyfill_takes_as(peek(m), wgsl_shaped_type(scalar, 1, rows)));
}

static bool take_coordinates(struct matcher *m, ir_op op, const struct wgsl_type *texture,
                             enum wgsl_scalar scalar, uint32_t axes)
{
    bool has_layer = texture->flags & WGSL_IS_ARRAYED && op != IR_OP(ImageQueryLod);

    return take(m, IMAGE_COORDINATES, scalar, axes + (has_layer || is_projective(op))) ||
           (has_layer && take(m, IMAGE_COORDINATES, scalar, axes) &&
            (take(m, IMAGE_LAYER, WGSL_I32, 1) || take(m, IMAGE_LAYER, scalar, 1)));
}

bool image_match_signature(ir_op op, uint32_t roles, uint32_t optional,
                           struct polyfill_variant variant, const struct wgsl_signature *signature,
                           struct image_parameters *parameters)
{
    struct matcher m = {signature, parameters};

    memset(parameters, -1, sizeof *parameters);
    if (roles & IMAGE_HAS(COMPONENT) && take(&m, IMAGE_COMPONENT, WGSL_I32, 1))
        roles &= ~IMAGE_HAS(COMPONENT);
    const struct wgsl_type *texture = peek(&m);
    if (!take_handle(&m, IMAGE_TEXTURE, WGSL_TYPE_TEXTURE) || !suits_texture(op, texture, variant))
        return false;
    if (roles & IMAGE_HAS(SAMPLER))
        take_handle(&m, IMAGE_SAMPLER, WGSL_TYPE_SAMPLER);

    enum wgsl_scalar address = roles & IMAGE_HAS(SAMPLER) ? WGSL_F32 : WGSL_I32;
    uint32_t axes = MIN(texture->dimension + 1u, CUBE_AXES);
    if (roles & IMAGE_HAS(COORDINATES) && !take_coordinates(&m, op, texture, address, axes))
        return false;

    const struct {
        enum wgsl_scalar scalar;
        uint32_t rows;
    } types[IMAGE_ROLE_COUNT] = {
        [IMAGE_REFERENCE] = {WGSL_F32, 1},     [IMAGE_COMPONENT] = {WGSL_I32, 1},
        [IMAGE_TEXEL] = {texture->scalar, 4},  [IMAGE_BIAS] = {WGSL_F32, 1},
        [IMAGE_LEVEL] = {address, 1},          [IMAGE_GRADIENT_X] = {WGSL_F32, axes},
        [IMAGE_GRADIENT_Y] = {WGSL_F32, axes}, [IMAGE_OFFSET] = {WGSL_I32, axes},
        [IMAGE_SAMPLE] = {WGSL_I32, 1},
    };
    for (enum image_role role = IMAGE_REFERENCE; role < IMAGE_ROLE_COUNT; role++) {
        if (roles >> role & 1 && !take(&m, role, types[role].scalar, types[role].rows) &&
            !(optional >> role & 1))
            return false;
    }
    if (m.next != signature->operand_count)
        return false;
    if (op == IR_OP(ImageWrite))
        return !signature->result;
    return polyfill_takes_as(signature->result,
                             polyfill_wgsl_type(variant.result, 1, variant.rows));
}

/* SPIR-V 3.2.13, "Image Operands". */
bool image_signature_can_match(ir_op op, struct polyfill_variant variant,
                               const struct wgsl_signature *signature)
{
    const uint32_t optional =
        IMAGE_HAS(LEVEL) | IMAGE_HAS(COMPONENT) | IMAGE_HAS(BIAS) | IMAGE_HAS(OFFSET);
    bool is_fetch = op == IR_OP(ImageFetch), is_multisampled = false, is_cube = false;
    uint32_t roles = image_fixed_roles(op);
    struct image_parameters parameters;

    for (uint32_t i = 0; i < signature->operand_count; i++) {
        is_multisampled |= (signature->operands[i]->flags & WGSL_IS_MULTISAMPLED) != 0;
        is_cube |= signature->operands[i]->dimension == WGSL_CUBE;
    }
    if ((is_sampling(op) || is_gather(op) || is_fetch) && !is_cube)
        roles |= IMAGE_HAS(OFFSET);
    if (is_fetch)
        return image_match_signature(
            op, roles | (is_multisampled ? IMAGE_HAS(SAMPLE) : IMAGE_HAS(LEVEL)), optional, variant,
            signature, &parameters);
    if (!is_explicit(op))
        return image_match_signature(op, roles | (is_sampling(op) ? IMAGE_HAS(BIAS) : 0), optional,
                                     variant, signature, &parameters);
    return image_match_signature(op, roles | IMAGE_HAS(LEVEL), optional, variant, signature,
                                 &parameters) ||
           image_match_signature(op, roles | IMAGE_HAS(GRADIENT_X) | IMAGE_HAS(GRADIENT_Y),
                                 optional, variant, signature, &parameters);
}
