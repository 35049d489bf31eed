/* One dispatch or draw as plain data, and what its outputs must be. The audit sends it to the child
 * process that has the device, and writes it into reproduce.c, so this header needs only Vulkan. */
#ifndef AUDIT_DEVICE_WORKLOAD_H
#define AUDIT_DEVICE_WORKLOAD_H

#include <stdbool.h>
#include <stdint.h>
#include <vulkan/vulkan_core.h>

#define WORKLOAD_NONE UINT32_MAX

enum {
    WORKLOAD_COLOR_LIMIT = 8,
    WORKLOAD_FRAME_SIZE = 2, /* a draw covers one quad */

    /* It has room for a triangle that covers the frame. Clipping could cut the quad in two. */
    WORKLOAD_VIEWPORT_SIZE = 4,
    WORKLOAD_VERTEX_COUNT = 3,
};

/* A part of workload.data. Its offset is a multiple of 16. */
struct workload_range {
    uint32_t offset, size;
};

struct workload_resource {
    enum workload_resource_kind {
        WORKLOAD_BUFFER, /* with a `format`, a texel buffer */
        WORKLOAD_IMAGE,
        WORKLOAD_SAMPLER,
    } kind;

    /* The contents. Texels are tightly packed: level after level, and in each layer after layer. A
     * multisampled image has one texel of 32-bit components, which every sample of every pixel
     * gets. */
    struct workload_range contents;
    bool is_read_back; /* into the contents, after the work */

    VkFormat format;
    VkImageViewType view_type;
    uint32_t width, height, depth, levels, samples; /* each at least 1 */
    uint32_t layers;                                /* six for each cube */

    /* A sampler picks the nearest level. */
    VkFilter filter;
    VkSamplerAddressMode address_mode;
    bool compares; /* with VK_COMPARE_OP_LESS */
    float max_lod;
};

/* Binding i of set 0. Element k of its array has the resource `first + k % period`. A combined
 * image sampler has the sampler `first_sampler + k % period` too. */
struct workload_binding {
    VkDescriptorType type;
    uint32_t count;
    uint32_t first, first_sampler, period;
    uint32_t input_attachment_index; /* of element 0, for that type */
};

/* Before the work, the 8 bytes at `offset` in the data become a buffer's device address. */
struct workload_address {
    uint32_t offset, resource;
};

struct workload_attribute {
    uint32_t location;
    VkFormat format;
    uint32_t offset; /* in a vertex */
};

struct workload_code {
    const uint32_t *words;
    uint32_t size; /* in bytes */
};

/* A vertex shader gets one triangle, with rasterization off. A fragment shader is drawn behind
 * `partner`, a vertex shader "main" that covers the frame with one triangle and sees the same
 * descriptors. Attachments start as their contents, and are always read back. The depth test always
 * passes, and writes. */
struct workload {
    VkShaderStageFlagBits stage;
    struct workload_code code, partner;
    const char *entry_point;
    uint32_t groups[3];
    bool only_compiles;     /* for a shader that has no input on which it is safe to run */
    uint32_t subgroup_size; /* that a compute stage requires, or 0 */

    const VkSpecializationMapEntry *constants; /* their offsets are in `constant_values` */
    uint32_t constant_count;
    struct workload_range constant_values, push_constants;

    const struct workload_resource *resources;
    const struct workload_binding *bindings;
    const struct workload_address *addresses;
    uint32_t resource_count, binding_count, address_count;

    const struct workload_attribute *attributes;
    uint32_t attribute_count;
    struct workload_range vertices; /* WORKLOAD_VERTEX_COUNT of equal size */

    uint32_t colors[WORKLOAD_COLOR_LIMIT], depth; /* resources, or WORKLOAD_NONE */

    uint8_t *data;
    uint32_t data_size;

    /* What the shader takes, to be held against the device's limits; 0 where it is not known. */
    uint32_t workgroup_size[3], workgroup_memory_size;
    uint32_t varying_locations; /* the highest between the two stages, plus 1 */
};

/* A scalar in the data, after the work. */
struct workload_check {
    uint32_t offset;
    uint32_t size; /* 1, 2, 4 or 8 bytes */

    /* It is a float from `low` to `high`, or else it has `bits` wherever `mask` is set. */
    bool is_interval;
    double low, high;
    uint64_t bits, mask;
};

/* The check's scalar in `data`, and whether it is as the check demands. */
uint64_t workload_read(const struct workload_check *check, const uint8_t *data);
bool workload_holds(const struct workload_check *check, const uint8_t *data);

#endif
