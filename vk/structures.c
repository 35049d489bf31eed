#include "vk/structures.h"

#include "base/macros.h"

#include <stdlib.h>

/* Rows list the members rather than the size, which differs from one ABI to the next. */
#define SIZE_WITH(members)                                                                         \
    sizeof(struct {                                                                                \
        VkBaseInStructure header;                                                                  \
        members                                                                                    \
    })
#define LIST(...) ((const uint16_t[]){__VA_ARGS__})
#define BRACED(...)                                                                                \
    {                                                                                              \
        __VA_ARGS__                                                                                \
    }
#define V1(minor) VK_MAKE_API_VERSION(0, 1, minor, 0)
#define NEVER STRUCTURE_NEVER

#define PLAIN(name, type, members)                                                                 \
    {                                                                                              \
        type, SIZE_WITH(members)                                                                   \
    }
#define FEATURES(name, type, core, standalone, extensions, ...)                                    \
    {                                                                                              \
        type, SIZE_WITH(VkBool32 values[COUNT_OF(LIST(__VA_ARGS__))];),                            \
            COUNT_OF(LIST(__VA_ARGS__)), LIST(__VA_ARGS__), core, standalone, BRACED extensions    \
    }

const struct structure structure_table[] = {
#include "vk/structures.inc"
};

const size_t structure_count = COUNT_OF(structure_table);

/* The loader puts these in front of the application's chain. vk.xml does not describe them. */
static const struct structure loader_link = {VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO,
                                             sizeof(VkLayerDeviceCreateInfo)};

static const struct structure attached_wgsl = {VK_STRUCTURE_TYPE_SHADER_WGSL_CREATE_INFO_SHADERMEND,
                                               sizeof(VkShaderWgslCreateInfoSHADERMEND)};

static int compare_types(const void *key, const void *entry)
{
    uint32_t a = *(const VkStructureType *)key;
    uint32_t b = ((const struct structure *)entry)->type;
    return (a > b) - (a < b);
}

const struct structure *structure_find(VkStructureType type)
{
    if (type == loader_link.type)
        return &loader_link;
    if (type == attached_wgsl.type)
        return &attached_wgsl;
    return bsearch(&type, structure_table, structure_count, sizeof *structure_table, compare_types);
}

int structure_feature_index(const struct structure *structure, int feature)
{
    for (uint32_t i = 0; structure && i < structure->feature_count; i++) {
        if (structure->features[i] == feature)
            return (int)i;
    }
    return -1;
}

void structure_collect_features(const struct structure *structure, const VkBool32 *values,
                                struct feature_set *features)
{
    for (uint32_t i = 0; structure && i < structure->feature_count; i++) {
        if (values[i])
            feature_set_add(features, structure->features[i]);
    }
}
