/* The instructions that touch memory which the invocations of a workgroup share. */
#ifndef PASSES_MEMORY_SHARED_STORE_BARRIER_ACCESSES_H
#define PASSES_MEMORY_SHARED_STORE_BARRIER_ACCESSES_H

#include "passes/memory/shared_store_barrier/indices.h"

/* In the order of the pass's choices. A mask has the bit 1 << memory. */
enum memory { MEMORY_WORKGROUP, MEMORY_BUFFER, MEMORY_IMAGE, MEMORY_COUNT };

enum access_kind { ACCESS_READ, ACCESS_WRITE, ACCESS_ATOMIC, ACCESS_KIND_COUNT };

struct access {
    enum memory memory;
    enum access_kind kind;
    const struct ir_inst *inst;
    const struct ir_inst *variable; /* NULL if it is not known */
    uint64_t object; /* the same for variables that alias; 0 for one that may alias any */
    struct address address;
    const struct access *next; /* of the same instruction */
};

/* Without those to memory that the module only reads. */
struct accesses {
    VECTOR(struct access *) all;
    struct map by_instruction;
    unsigned memories; /* that they touch */
};

struct accesses accesses_find(struct ir_builder *b, const struct ir_cfg *cfg, unsigned memories);

/* Fills in their addresses. */
void accesses_locate(struct ir_builder *b, const struct accesses *accesses,
                     const struct ir_cfg *cfg, const struct indices *indices);

static inline const struct access *accesses_of(const struct accesses *accesses,
                                               const struct ir_inst *inst)
{
    return map_get(&accesses->by_instruction, (uintptr_t)inst).pointer;
}

/* Whether the two may race without a barrier between them. */
bool accesses_conflict(const struct access *earlier, const struct access *later, bool is_carried);

/* The memory semantics for a mask of memories, without an ordering. */
uint32_t semantics_of(unsigned memories);

/* Lets barriers order the accesses: Vulkan, "Memory Model", "Non-Private Memory Operations". */
void accesses_make_coherent(struct ir_builder *b, const struct accesses *accesses);

#endif
