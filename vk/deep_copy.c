#include "vk/deep_copy.h"

#include "vk/chain.h"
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
    (size_t) & ((struct { VkBaseInStructure header; members } *)0)->member
#define POINTER(name, type, members, pointer, count, item, may_dangle)                             \
    {#name, type, OFFSET_IN(members, pointer), OFFSET_IN(members, count), sizeof(item), may_dangle}
#define OTHER(name, type) {#name, type}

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
        for (size_t i = 0; choice != COPY_DONE && i < COUNT_OF(pointers); i++) {
            if (pointers[i].type == structure->type)
                follow(copy->job, bytes, &pointers[i], choice);
        }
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
