#include "audit/device/spirv_support.h"

#include "base/macros.h"
#include "ir/raw.h"
#include "vk/chain.h"
#include "vk/name_list.h"
#include "vk/structures.h"

#include <string.h>

/* Any one of a name's rows enables it. */
static const struct enable {
    const char *name;
    enum { BY_VERSION, BY_EXTENSION, BY_FEATURE, BY_PROPERTY } kind;
    uint32_t value; /* a minor version, the type of a structure, or a property's bits */
    uint32_t place; /* a feature's index, or a property's offset in the runner */
    const char *extension;
} enables[] = {
#define VERSION(minor) BY_VERSION, minor
#define EXTENSION(name) BY_EXTENSION, .extension = name
#define FEATURE(type, index) BY_FEATURE, type, index
#define PROPERTY(structure, member, bits) BY_PROPERTY, bits, structure(member)
#define Vulkan11Properties(member) offsetof(struct runner, properties11.member)
#define Vulkan12Properties(member) offsetof(struct runner, properties12.member)
#include "audit/device/spirv_enables.inc"
};

_Static_assert(COUNT_OF(enables) <= SPIRV_ENABLE_LIMIT, "every row has its place");

static bool holds(const struct enable *enable, const struct runner *runner)
{
    const void *features;
    uint32_t property;

    switch (enable->kind) {
    case BY_VERSION:
        return VK_API_VERSION_MINOR(runner_version(runner)) >= enable->value;
    case BY_EXTENSION:
        return name_list_has(runner->options.device_extensions,
                             runner_count_names(runner->options.device_extensions),
                             enable->extension);
    case BY_FEATURE:
        features = chain_find(&runner->features.core, (VkStructureType)enable->value);
        return features && structure_feature_values(features)[enable->place];
    case BY_PROPERTY:
        memcpy(&property, (const char *)runner + enable->place, sizeof property);
        return property & enable->value;
    }
    return false;
}

struct spirv_support spirv_support_of(const struct runner *runner)
{
    struct spirv_support support = {0};

    for (size_t i = 0; i < COUNT_OF(enables); i++)
        support.holds[i] = holds(&enables[i], runner);
    return support;
}

static bool is_enabled(const struct spirv_support *support, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(enables); i++) {
        if (support->holds[i] && !strcmp(enables[i].name, name))
            return true;
    }
    return false;
}

const char *spirv_support_lacks(const struct spirv_support *support, struct workload_code code)
{
    struct ir_raw raw = ir_raw_start(code.words, code.size);

    while (ir_raw_next(&raw) && raw.count > 1) {
        const char *name;

        if (raw.opcode == SpvOpCapability)
            name = ir_capability_name(raw.words[1]);
        else if (raw.opcode == SpvOpExtension)
            name = ir_raw_string(&raw, 1);
        else
            break;
        if (!name || !is_enabled(support, name))
            return name ? name : "a capability or extension that is not known";
    }
    return NULL;
}
