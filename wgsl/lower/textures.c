/* Textures and samplers. The value of either is a pointer, which each builtin loads. A polyfill's
 * are its host's: they may be loaded already, and may be one combined image sampler. */
#include "wgsl/lower/lowering.h"

#include "ir/analysis/pointers.h"
#include "ir/builder/guards.h"
#include "ir/preamble.h"

/* The formats that need only the Shader capability. SPIR-V 3.2.10, "Image Format". */
static bool is_basic_format(SpvImageFormat format)
{
    return format <= SpvImageFormatRgba8Snorm ||
           (format >= SpvImageFormatRgba32i && format <= SpvImageFormatR32i) ||
           (format >= SpvImageFormatRgba32ui && format <= SpvImageFormatR32ui);
}

ir_id lower_handle_type(struct lowering *l, const struct wgsl_type *type)
{
    static const SpvDim dimensions[] = {SpvDim1D, SpvDim2D, SpvDim3D, SpvDimCube};
    bool is_storage = type->flags & WGSL_IS_STORAGE, is_arrayed = type->flags & WGSL_IS_ARRAYED;

    if (type->kind == WGSL_TYPE_SAMPLER)
        return ir_intern(&l->b, IR_OP(TypeSampler), 0, IR_NONE);

    SpvImageFormat format =
        is_storage ? wgsl_format(type->format)->image_format : SpvImageFormatUnknown;
    if (!is_basic_format(format))
        ir_add_capability(l->ir, SpvCapabilityStorageImageExtendedFormats);
    if (is_storage && format == SpvImageFormatUnknown && type->access & WGSL_READ)
        lower_require(l, IR_FEATURE_READ_WITHOUT_FORMAT, "reading bgra8unorm");
    if (is_storage && format == SpvImageFormatUnknown && type->access & WGSL_WRITE)
        lower_require(l, IR_FEATURE_WRITE_WITHOUT_FORMAT, "writing bgra8unorm");
    if (type->dimension == WGSL_1D)
        ir_add_capability(l->ir, is_storage ? SpvCapabilityImage1D : SpvCapabilitySampled1D);
    if (type->dimension == WGSL_CUBE && is_arrayed)
        lower_require(l, IR_FEATURE_CUBE_ARRAY, "an array of cube textures");

    ir_id channel = lower_type(l, wgsl_scalar_type(type->scalar));
    return ir_intern(&l->b, IR_OP(TypeImage), 0,
                     IR_LIST(channel, dimensions[type->dimension], !!(type->flags & WGSL_IS_DEPTH),
                             is_arrayed, !!(type->flags & WGSL_IS_MULTISAMPLED), 1u + is_storage,
                             format));
}

/* The argument that has this role, or 0. */
static ir_id argument(const struct operation *o, enum wgsl_pattern role)
{
    const struct wgsl_expression *wanted = wgsl_texture_argument(o->call, role);

    for (uint32_t i = 0; wanted && i < o->call->count; i++) {
        if (o->call->operands[i] == wanted)
            return o->operands[i];
    }
    return 0;
}

struct texture {
    const struct wgsl_type *type;
    ir_id image;
};

/* VUID-RuntimeSpirv-NonUniform-06274. */
static ir_id marked(struct lowering *l, ir_id handle)
{
    return ir_non_uniform_if(&l->b, l->has_non_uniform_handles, handle);
}

static ir_id load_handle(struct lowering *l, ir_id handle)
{
    return marked(l, ir_pointee(&l->b, handle) ? ir_load(&l->b, handle) : handle);
}

static struct texture load_texture(struct lowering *l, const struct operation *o)
{
    ir_id image = load_handle(l, argument(o, WGSL_PATTERN_TEXTURE));
    const struct ir_inst *type = ir_type_of(&l->b, image);

    if (type->op == IR_OP(TypeSampledImage))
        image = marked(l, ir_build(&l->b, IR_OP(Image), type->arguments[0], IR_LIST(image)));
    return (struct texture){wgsl_texture_argument(o->call, WGSL_PATTERN_TEXTURE)->type, image};
}

/* --- Queries --- */

static bool has_levels(const struct texture *texture)
{
    return !(texture->type->flags & (WGSL_IS_STORAGE | WGSL_IS_MULTISAMPLED));
}

static uint32_t axis_count(const struct texture *texture)
{
    return texture->type->dimension == WGSL_CUBE ? 2 : texture->type->dimension + 1u;
}

static ir_id query(struct lowering *l, ir_op op, uint32_t components, struct ir_list arguments)
{
    ir_add_capability(l->ir, SpvCapabilityImageQuery);
    return ir_build(&l->b, op, ir_type(&l->b, IR_U32, components), arguments);
}

/* The size along each axis, and then the layers if there are any. */
static ir_id extent(struct lowering *l, const struct texture *texture, ir_id level)
{
    uint32_t components = axis_count(texture) + !!(texture->type->flags & WGSL_IS_ARRAYED);

    return has_levels(texture)
               ? query(l, IR_OP(ImageQuerySizeLod), components, IR_LIST(texture->image, level))
               : query(l, IR_OP(ImageQuerySize), components, IR_LIST(texture->image));
}

/* Clamps a level or a sample index to the number that the query `count` gives. An absent index,
 * whose id is 0, gives the first. */
static ir_id clamp_to_count(struct lowering *l, const struct texture *texture, ir_op count,
                            ir_id index)
{
    if (!index || !lower_upper_bound(l, index))
        return ir_u32(&l->b, 0);
    index = lower_unsigned(l, index);
    return ir_clamp_index(&l->b, index, query(l, count, 1, IR_LIST(texture->image)));
}

static ir_id clamped_level(struct lowering *l, const struct operation *o,
                           const struct texture *texture)
{
    return clamp_to_count(l, texture, IR_OP(ImageQueryLevels), argument(o, WGSL_PATTERN_LEVEL));
}

ir_id lower_texture_dimensions(struct lowering *l, const struct operation *o)
{
    struct texture texture = load_texture(l, o);
    ir_id level = clamped_level(l, o, &texture);

    return ir_slice(&l->b, extent(l, &texture, level), 0, axis_count(&texture));
}

ir_id lower_texture_layers(struct lowering *l, const struct operation *o)
{
    struct texture texture = load_texture(l, o);
    return ir_extract(&l->b, extent(l, &texture, ir_u32(&l->b, 0)), axis_count(&texture));
}

ir_id lower_texture_query(struct lowering *l, const struct operation *o)
{
    return query(l, o->op, 1, IR_LIST(load_texture(l, o).image));
}

/* --- Reading --- */

/* In SPIR-V, only a comparison gives a scalar. Any other read of a depth texture gives four
 * components, of which the first is the depth. */
static ir_id read_texel(struct lowering *l, const struct operation *o, struct ir_list arguments)
{
    bool compares =
        o->op == IR_OP(ImageSampleDrefImplicitLod) || o->op == IR_OP(ImageSampleDrefExplicitLod);

    if (compares || o->call->type->rows == 4)
        return ir_build(&l->b, o->op, o->type, arguments);
    return ir_extract(&l->b, ir_build(&l->b, o->op, ir_type(&l->b, IR_F32, 4), arguments), 0);
}

static ir_id with_sampler(struct lowering *l, const struct operation *o,
                          const struct texture *texture)
{
    ir_id sampler = argument(o, WGSL_PATTERN_SAMPLER);
    ir_id type = ir_intern(&l->b, IR_OP(TypeSampledImage), 0,
                           IR_LIST(ir_type_of(&l->b, texture->image)->result));

    sampler = load_handle(l, sampler ? sampler : argument(o, WGSL_PATTERN_COMPARISON_SAMPLER));
    if (ir_type_of(&l->b, sampler)->op == IR_OP(TypeSampledImage))
        return sampler;
    return marked(l, ir_build(&l->b, IR_OP(SampledImage), type, IR_LIST(texture->image, sampler)));
}

static ir_id explicit_level(struct lowering *l, const struct operation *o)
{
    ir_id level = argument(o, WGSL_PATTERN_LEVEL);

    if (o->op == IR_OP(ImageSampleDrefExplicitLod))
        return ir_f32(&l->b, 0);
    return level ? ir_convert(&l->b, IR_F32, level) : argument(o, WGSL_PATTERN_FLOAT_LEVEL);
}

/* WGSL #texturesamplebias. */
static ir_id clamped_bias(struct lowering *l, const struct operation *o)
{
    ir_id bias = argument(o, WGSL_PATTERN_BIAS);

    if (!bias)
        return 0;
    ir_id least = ir_f32(&l->b, -16);
    return ir_ternary(&l->b, IR_GLSL(NClamp), bias, least, ir_f32(&l->b, 15.99f));
}

/* Pushes the mask and its operands, in the order of their bits, unless there are none. SPIR-V
 * 3.2.13, "Image Operands". */
static void push_image_operands(struct lowering *l, const struct operation *o)
{
    ir_id bias = clamped_bias(l, o), level = explicit_level(l, o);
    const struct {
        uint32_t bit;
        ir_id value;
    } operands[] = {
        {SpvImageOperandsBiasMask, bias},
        {SpvImageOperandsLodMask, level},
        {SpvImageOperandsGradMask, argument(o, WGSL_PATTERN_GRADIENT_X)},
        {SpvImageOperandsGradMask, argument(o, WGSL_PATTERN_GRADIENT_Y)},
        {SpvImageOperandsConstOffsetMask, argument(o, WGSL_PATTERN_OFFSET)},
    };
    uint32_t mask = 0;

    for (size_t i = 0; i < COUNT_OF(operands); i++)
        mask |= operands[i].value ? operands[i].bit : 0;
    if (mask)
        lower_push_word(l, mask);
    for (size_t i = 0; i < COUNT_OF(operands); i++) {
        if (operands[i].value)
            lower_push_word(l, operands[i].value);
    }
}

/* A driver may convert the layer back to an i32, and multiply a cube's by six, before it clamps
 * it. Either step can overflow, so the layer is first clamped to a bound that no texture
 * reaches. */
static ir_id layer_coordinate(struct lowering *l, ir_id layer)
{
    ir_id coordinate = ir_convert(&l->b, IR_F32, layer);

    if (lower_upper_bound(l, layer) <= UINT16_MAX)
        return coordinate;
    ir_id first = ir_f32(&l->b, 0);
    return ir_ternary(&l->b, IR_GLSL(NClamp), coordinate, first, ir_f32(&l->b, UINT16_MAX));
}

/* A sampler keeps the coordinates, the layer and the level in range by itself. */
ir_id lower_texture_sample(struct lowering *l, const struct operation *o)
{
    struct ir_builder *b = &l->b;
    struct texture texture = load_texture(l, o);
    ir_id coordinates = argument(o, WGSL_PATTERN_COORDINATES);
    ir_id layer = argument(o, WGSL_PATTERN_ARRAY_INDEX);
    ir_id reference = argument(o, WGSL_PATTERN_DEPTH_REFERENCE);
    ir_id component = argument(o, WGSL_PATTERN_COMPONENT);
    uint32_t base = l->words.count;

    if (layer)
        coordinates = ir_vector(b, IR_LIST(coordinates, layer_coordinate(l, layer)));
    lower_push_word(l, with_sampler(l, o, &texture));
    lower_push_word(l, coordinates);
    if (reference)
        lower_push_word(l, reference);
    if (o->op == IR_OP(ImageGather))
        lower_push_word(l, component ? component : ir_u32(b, 0));
    push_image_operands(l, o);
    return read_texel(l, o, lower_pop_words(l, base));
}

/* The coordinates stay half a texel from each edge. WGSL #textureSampleBaseClampToEdge. */
ir_id lower_texture_clamped(struct lowering *l, const struct operation *o)
{
    struct ir_builder *b = &l->b;
    struct texture texture = load_texture(l, o);
    ir_id size = ir_convert(b, IR_F32, extent(l, &texture, ir_u32(b, 0)));
    ir_id low = ir_binary(b, IR_OP(FDiv), ir_number_like(b, size, 0.5), size);
    ir_id high = ir_subtract(b, ir_number_like(b, size, 1), low);
    ir_id coordinates =
        ir_ternary(b, IR_GLSL(NClamp), argument(o, WGSL_PATTERN_COORDINATES), low, high);
    ir_id sampled = with_sampler(l, o, &texture);

    return read_texel(l, o, IR_LIST(sampled, coordinates, SpvImageOperandsLodMask, ir_f32(b, 0)));
}

/* Unsigned, so that one comparison with the extent also catches what is negative. */
static ir_id texel_address(struct lowering *l, const struct operation *o)
{
    ir_id coordinates = lower_unsigned(l, argument(o, WGSL_PATTERN_TEXEL_COORDINATES));
    ir_id layer = argument(o, WGSL_PATTERN_ARRAY_INDEX);

    return layer ? ir_vector(&l->b, IR_LIST(coordinates, lower_unsigned(l, layer))) : coordinates;
}

/* WGSL #textureload lets an address that is out of bounds give any texel. A polyfill clamps
 * nothing: its host may count on the zeros that robust image access gives. */
ir_id lower_texture_load(struct lowering *l, const struct operation *o)
{
    struct ir_builder *b = &l->b;
    struct texture texture = load_texture(l, o);
    ir_id level = argument(o, WGSL_PATTERN_LEVEL), sample = argument(o, WGSL_PATTERN_SAMPLE_INDEX);
    ir_id address;

    if (l->is_polyfill) {
        level = level ? level : ir_u32(b, 0);
        address = texel_address(l, o);
    } else {
        level = clamped_level(l, o, &texture);
        ir_id last = ir_with_bits(b, IR_OP(ISub), extent(l, &texture, level), 1);
        address = ir_binary(b, IR_GLSL(UMin), texel_address(l, o), last);
        sample = sample ? clamp_to_count(l, &texture, IR_OP(ImageQuerySamples), sample) : 0;
    }
    if (sample)
        return read_texel(l, o,
                          IR_LIST(texture.image, address, SpvImageOperandsSampleMask, sample));
    const uint32_t arguments[] = {texture.image, address, SpvImageOperandsLodMask, level};
    return read_texel(l, o, ir_list(arguments, has_levels(&texture) ? 4 : 2));
}

/* --- Writing --- */

/* A store that is out of bounds is skipped. WGSL #texturestore. */
ir_id lower_texture_store(struct lowering *l, const struct operation *o)
{
    struct ir_builder *b = &l->b;
    struct ir_if guard = lower_begin_write(l);
    struct texture texture = load_texture(l, o);
    ir_id address = texel_address(l, o);
    ir_id below = ir_binary(b, IR_OP(ULessThan), address, extent(l, &texture, 0));
    struct ir_if inside =
        ir_if(b, ir_components(b, below) > 1 ? ir_unary(b, IR_OP(All), below) : below);

    ir_build(b, o->op, 0, IR_LIST(texture.image, address, argument(o, WGSL_PATTERN_TEXEL)));
    ir_end_if(b, &inside);
    lower_end_write(l, &guard);
    return 0;
}
