#include "vk/deep_copy.h"

#include "vk/chain.h"
#include "vk/descriptor_mapping.h"
#include "vk/structures.h"

/* A member, other than pNext, that refers to something outside its structure. */
struct pointer {
    const char *structure;
    uint32_t type;
    uint16_t offset, count_offset; /* equal for a pointer to one item */
    uint16_t item_size;            /* 0 for a handle, or for items that are not plain bytes */
    bool may_dangle;
};

/* C11 does not let offsetof() define the structure. */
#define OFFSET_IN(members, member)                                                                 \
    (size_t) & ((struct {                                                                          \
                   VkBaseInStructure header;                                                       \
                   members                                                                         \
               } *)0)                                                                              \
                   ->member
#define POINTER(name, type, members, pointer, count, item, may_dangle)                             \
    {                                                                                              \
#name, type, OFFSET_IN(members, pointer), OFFSET_IN(members, count), sizeof(item),         \
            may_dangle                                                                             \
    }
#define OTHER(name, type)                                                                          \
    {                                                                                              \
#name, type                                                                                \
    }

static const struct pointer pointers[] = {
#include "vk/pointers.inc"
};

void *deep_copy_array(struct job *job, const void *items, size_t count, size_t size)
{
    return items && count ? job_copy(job, items, count, size) : NULL;
}

static void follow(struct job *job, char *structure, const struct pointer *pointer,
                   enum copy_choice choice)
{
    const void *items = NULL;
    uint32_t count = 1;

    if (pointer->item_size)
        memcpy(&items, structure + pointer->offset, sizeof items);
    if (!pointer->item_size || (items && pointer->may_dangle && choice != COPY_FOLLOW_ALL))
        job_fail(job, FAILURE_UNSUPPORTED, "its %s cannot be copied", pointer->structure);
    if (pointer->count_offset != pointer->offset)
        memcpy(&count, structure + pointer->count_offset, sizeof count);
    items = deep_copy_array(job, items, count, pointer->item_size);
    memcpy(structure + pointer->offset, &items, sizeof items);
}

static const VkSamplerCreateInfo **embedded_sampler(struct descriptor_mapping *mapping)
{
    switch (mapping->source) {
    case MAPPING_CONSTANT_OFFSET:
        return &mapping->constant_offset.sampler;
    case MAPPING_PUSH_INDEX:
    case MAPPING_INDIRECT_INDEX_ARRAY:
    case MAPPING_SHADER_RECORD_INDEX:
        return &mapping->index.sampler;
    case MAPPING_INDIRECT_INDEX:
        return &mapping->indirect_index.sampler;
    default:
        return NULL;
    }
}

/* Their pointers lie in a union, which the table cannot describe. */
static void follow_mappings(struct job *job, struct descriptor_mappings *mappings)
{
    struct descriptor_mapping *items =
        deep_copy_array(job, mappings->items, mappings->count, sizeof *items);

    for (uint32_t i = 0; i < mappings->count; i++) {
        const VkSamplerCreateInfo **sampler = embedded_sampler(&items[i]);

        if (items[i].pNext || (sampler && *sampler && (*sampler)->pNext))
            job_fail(job, FAILURE_UNSUPPORTED,
                     "a chain in its descriptor mappings cannot be copied");
        if (sampler)
            *sampler = deep_copy_array(job, *sampler, 1, sizeof **sampler);
    }
    mappings->items = items;
}

static void follow_all(struct job *job, void *structure, uint32_t type, enum copy_choice choice)
{
    if (type == STRUCTURE_TYPE_DESCRIPTOR_MAPPINGS) {
        follow_mappings(job, structure);
        return;
    }
    for (size_t i = 0; i < COUNT_OF(pointers); i++) {
        if (pointers[i].type == type)
            follow(job, structure, &pointers[i], choice);
    }
}

void *deep_copy_chain(const struct deep_copy *copy, const void *chain)
{
    VkBaseOutStructure head = {0}, *last = &head;

    CHAIN_FOR_EACH(link, chain) {
        const struct structure *structure = structure_find(link->sType);

        if (!structure)
            job_fail(copy->job, FAILURE_UNSUPPORTED, "it has a structure of the unknown type %u",
                     (unsigned)link->sType);
        void *bytes = job_copy(copy->job, link, 1, structure->size);
        enum copy_choice choice = copy->choose(copy->context, bytes);

        if (choice == COPY_OMIT)
            continue;
        if (choice != COPY_DONE)
            follow_all(copy->job, bytes, structure->type, choice);
        last = last->pNext = bytes;
    }
    last->pNext = NULL;
    return head.pNext;
}

const VkSpecializationInfo *deep_copy_specialization(struct job *job,
                                                     const VkSpecializationInfo *info)
{
    VkSpecializationInfo *copy = deep_copy_array(job, info, 1, sizeof *info);

    if (copy) {
        copy->pMapEntries =
            deep_copy_array(job, info->pMapEntries, info->mapEntryCount, sizeof *info->pMapEntries);
        copy->pData = deep_copy_array(job, info->pData, info->dataSize, 1);
    }
    return copy;
}
