#include "tests/audit/device/examples.h"

#include "base/macros.h"

#include <string.h>

#include "attachments.frag.h"
#include "attributes.vert.h"
#include "buffers.comp.h"
#include "images.comp.h"
#include "partner.vert.h"
#include "stores.frag.h"
#include "twice.comp.h"

#define START(example, stage, words)                                                               \
    start(example, VK_SHADER_STAGE_##stage##_BIT, words, sizeof words)
#define DATA(example, type, ...)                                                                   \
    add_data(example, (type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}))
#define BIND(example, type, resource) add_binding(example, VK_DESCRIPTOR_TYPE_##type, resource)

static void start(struct example *example, VkShaderStageFlagBits stage, const uint32_t *words,
                  uint32_t size)
{
    *example = (struct example){{
        .stage = stage,
        .code = {example->code, size},
        .entry_point = "main",
        .groups = {1, 1, 1},
        .resources = example->resources,
        .bindings = example->bindings,
        .addresses = example->addresses,
        .depth = WORKLOAD_NONE,
        .data = example->data,
    }};
    memcpy(example->code, words, size);
    for (int i = 0; i < WORKLOAD_COLOR_LIMIT; i++)
        example->workload.colors[i] = WORKLOAD_NONE;
    if (stage == VK_SHADER_STAGE_FRAGMENT_BIT)
        example->workload.partner = (struct workload_code){partner_vert, sizeof partner_vert};
}

static struct workload_range add_data(struct example *example, const void *bytes, uint32_t size)
{
    struct workload_range range = {example->workload.data_size, size};

    memcpy(example->data + range.offset, bytes, size);
    example->workload.data_size += ROUND_UP(size, 16);
    return range;
}

static uint32_t add_resource(struct example *example, struct workload_resource resource)
{
    example->resources[example->workload.resource_count] = resource;
    return example->workload.resource_count++;
}

static uint32_t add_buffer(struct example *example, VkFormat format, struct workload_range contents)
{
    return add_resource(example,
                        (struct workload_resource){WORKLOAD_BUFFER, contents, true, format});
}

/* By default of R32_SFLOAT, and with 1 for each count. */
static uint32_t add_image(struct example *example, struct workload_resource image)
{
    uint32_t *counts[] = {&image.height, &image.depth, &image.levels, &image.samples,
                          &image.layers};

    image.kind = WORKLOAD_IMAGE;
    image.format = image.format ? image.format : VK_FORMAT_R32_SFLOAT;
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        *counts[i] = MAX(*counts[i], 1);
    return add_resource(example, image);
}

#define IMAGE(example, view, texels, ...)                                                          \
    add_image(example, (struct workload_resource){.view_type = VK_IMAGE_VIEW_TYPE_##view,          \
                                                  .contents = texels,                              \
                                                  __VA_ARGS__})
#define QUAD(example, texels, ...) IMAGE(example, 2D, texels, .width = 2, .height = 2, __VA_ARGS__)

/* Texels that count up from `first`. */
static struct workload_range ramp(struct example *example, uint32_t first, uint32_t count)
{
    float texels[16];

    for (uint32_t i = 0; i < count; i++)
        texels[i] = (float)(first + i);
    return add_data(example, texels, count * sizeof *texels);
}

static struct workload_binding *add_binding(struct example *example, VkDescriptorType type,
                                            uint32_t resource)
{
    struct workload_binding *binding = &example->bindings[example->workload.binding_count++];

    *binding = (struct workload_binding){type, .count = 1, .first = resource, .period = 1};
    return binding;
}

static void expect_word(struct example *example, uint32_t resource, uint32_t index, uint32_t bits)
{
    example->checks[example->check_count++] =
        (struct workload_check){example->resources[resource].contents.offset + 4 * index, 4,
                                .bits = bits, .mask = UINT32_MAX};
}

static void expect_float(struct example *example, uint32_t resource, uint32_t index, double value)
{
    example->checks[example->check_count++] =
        (struct workload_check){example->resources[resource].contents.offset + 4 * index, 4, true,
                                value - 0.01, value + 0.01};
}

void example_twice(struct example *example, uint32_t value)
{
    START(example, COMPUTE, twice_comp);
    BIND(example, STORAGE_BUFFER, add_buffer(example, 0, DATA(example, uint32_t, value)));
    expect_word(example, 0, 0, 2 * value);
}

void example_buffers(struct example *example)
{
    static const VkSpecializationMapEntry constant = {7, 4, 4};
    struct workload *workload = &example->workload;

    START(example, COMPUTE, buffers_comp);
    workload->groups[1] = 2;
    workload->constants = &constant;
    workload->constant_count = 1;
    workload->constant_values = DATA(example, uint32_t, 1, 1000);
    workload->push_constants = DATA(example, uint32_t, 0, 0, 200);

    uint32_t out = add_buffer(example, 0, DATA(example, uint32_t, 0, 0, 0, 0, 99));
    BIND(example, STORAGE_BUFFER, out);
    struct workload_binding *uniforms =
        BIND(example, UNIFORM_BUFFER, add_buffer(example, 0, DATA(example, uint16_t, 1, 300)));
    add_buffer(example, 0, DATA(example, uint16_t, 2, 400));
    uniforms->count = 3;
    uniforms->period = 2;
    BIND(example, UNIFORM_TEXEL_BUFFER,
         add_buffer(example, VK_FORMAT_R32G32_UINT, DATA(example, uint32_t, 5, 6, 7, 8)));
    uint32_t stored = add_buffer(example, VK_FORMAT_R32_UINT, DATA(example, uint32_t, 10, 20));
    BIND(example, STORAGE_TEXEL_BUFFER, stored);

    uint32_t first = add_buffer(example, 0, DATA(example, uint32_t, 0, 0, 30));
    uint32_t next = add_buffer(example, 0, DATA(example, uint32_t, 0, 0, 4));
    example->addresses[0] = (struct workload_address){workload->push_constants.offset, first};
    example->addresses[1] =
        (struct workload_address){example->resources[first].contents.offset, next};
    workload->address_count = 2;

    static const uint32_t results[] = {1200, 302, 8, 5, 99};
    for (uint32_t i = 0; i < COUNT_OF(results); i++)
        expect_word(example, out, i, results[i]);
    expect_word(example, stored, 1, 25);
    expect_word(example, next, 2, 34);
}

void example_images(struct example *example)
{
    static const double results[] = {10.5, 23, 44, 32, 59, 65, 73, 90, 7, 0, 1};
    struct workload_resource repeating = {WORKLOAD_SAMPLER, .max_lod = 4};

    START(example, COMPUTE, images_comp);
    uint32_t out = add_buffer(example, 0, ramp(example, 100, COUNT_OF(results)));
    uint32_t nearest = add_resource(example, repeating);
    add_resource(example, repeating);
    uint32_t linear = add_resource(
        example, (struct workload_resource){WORKLOAD_SAMPLER, .filter = VK_FILTER_LINEAR});
    BIND(example, STORAGE_BUFFER, out);

#define COMBINE(sampler, image)                                                                    \
    BIND(example, COMBINED_IMAGE_SAMPLER, image)->first_sampler = sampler
    COMBINE(linear, IMAGE(example, 1D, ramp(example, 10, 2), .width = 2));
    COMBINE(nearest, IMAGE(example, 1D_ARRAY, ramp(example, 20, 4), .width = 2, .layers = 2));
    COMBINE(nearest, QUAD(example, ramp(example, 30, 5), .levels = 2));
    QUAD(example, ramp(example, 40, 5), .levels = 2);
    example->bindings[3].count = 3;
    example->bindings[3].period = 2;
    COMBINE(nearest, IMAGE(example, 2D_ARRAY, ramp(example, 50, 10), .width = 2, .height = 2,
                           .layers = 2, .levels = 2));
    COMBINE(nearest, IMAGE(example, 3D, ramp(example, 60, 8), .width = 2, .height = 2, .depth = 2));
    COMBINE(nearest, IMAGE(example, CUBE, ramp(example, 70, 6), .width = 1, .layers = 6));
    COMBINE(nearest, IMAGE(example, CUBE_ARRAY, ramp(example, 80, 12), .width = 1, .layers = 12));
    COMBINE(nearest, QUAD(example, ramp(example, 7, 1), .samples = 4));
#undef COMBINE

    BIND(example, SAMPLED_IMAGE,
         QUAD(example, DATA(example, float, 0.25f, 0.75f, 0, 0), .format = VK_FORMAT_D32_SFLOAT));
    BIND(example, SAMPLER,
         add_resource(example, (struct workload_resource){WORKLOAD_SAMPLER, .compares = true}));
    uint32_t stored = QUAD(example, ramp(example, 1, 4), .is_read_back = true);
    BIND(example, STORAGE_IMAGE, stored);

    for (uint32_t i = 0; i < COUNT_OF(results); i++)
        expect_float(example, out, i, results[i]);
    expect_float(example, stored, 2, 8);
}

void example_attributes(struct example *example)
{
    static const struct workload_attribute attributes[] = {{0, VK_FORMAT_R32G32_SFLOAT, 0},
                                                           {3, VK_FORMAT_R32_SINT, 8}};
    static const struct {
        float position[2];
        int32_t number;
    } vertices[] = {{{0, 0.5f}, 10}, {{0, 1.5f}, -20}, {{1, 2.5f}, 30}};

    START(example, VERTEX, attributes_vert);
    example->workload.attributes = attributes;
    example->workload.attribute_count = COUNT_OF(attributes);
    example->workload.vertices = add_data(example, vertices, sizeof vertices);
    BIND(example, STORAGE_BUFFER, add_buffer(example, 0, DATA(example, float, 0, 0, 0)));
    expect_float(example, 0, 0, 10.5);
    expect_float(example, 0, 1, -18.5);
    expect_float(example, 0, 2, 32.5);
}

void example_attachments(struct example *example)
{
    uint32_t *colors = example->workload.colors;

    START(example, FRAGMENT, attachments_frag);
    BIND(example, UNIFORM_BUFFER, add_buffer(example, 0, DATA(example, int32_t, 6)));
    struct workload_binding *earlier =
        BIND(example, INPUT_ATTACHMENT, QUAD(example, ramp(example, 10, 4)));
    QUAD(example, ramp(example, 20, 4));
    earlier->count = earlier->period = 2;
    earlier->input_attachment_index = 1;
    BIND(example, INPUT_ATTACHMENT, QUAD(example, ramp(example, 9, 1), .samples = 4))
        ->input_attachment_index = 4;

    colors[0] = QUAD(example, ramp(example, 50, 16), .format = VK_FORMAT_R32G32B32A32_SFLOAT);
    colors[2] = QUAD(example, DATA(example, int32_t, 1, 2, 3, 4), .format = VK_FORMAT_R32_SINT);
    colors[7] = QUAD(example, DATA(example, uint32_t, 5, 6, 7, 8), .format = VK_FORMAT_R32_UINT);
    uint32_t depth = example->workload.depth = QUAD(
        example, DATA(example, float, 0.25f, 0.25f, 0.25f, 0.25f), .format = VK_FORMAT_D32_SFLOAT);

    /* The first pixel is discarded. */
    expect_float(example, colors[0], 1, 51);
    expect_word(example, colors[2], 0, 1);
    expect_float(example, depth, 0, 0.25);

    static const double last_color[] = {1.5, 0.5, 23, 9};
    for (uint32_t i = 0; i < COUNT_OF(last_color); i++)
        expect_float(example, colors[0], 12 + i, last_color[i]);
    expect_word(example, colors[2], 3, (uint32_t)-6);
    expect_word(example, colors[7], 3, 1);
    expect_float(example, depth, 3, 0.75);
}

void example_without_attachments(struct example *example)
{
    START(example, FRAGMENT, stores_frag);
    BIND(example, UNIFORM_BUFFER, add_buffer(example, 0, DATA(example, int32_t, 6)));
    BIND(example, STORAGE_BUFFER, add_buffer(example, 0, DATA(example, int32_t, 100)));
    expect_word(example, 1, 0, 124);
}

void (*const examples[5])(struct example *example) = {example_buffers, example_images,
                                                      example_attributes, example_attachments,
                                                      example_without_attachments};
