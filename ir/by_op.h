/* The instructions that have an op, found without a look at the others. */
#ifndef IR_BY_OP_H
#define IR_BY_OP_H

#include "ir/module.h"

/* An instruction that was built, or given another op. */
struct ir_op_link {
    const struct ir_inst *inst;
    struct ir_op_link *next;
};

/* Lifting and editing keep a chain of instructions for each of the low opcodes, which make up
 * nearly every module. The other ops share chains. Nothing ever leaves one. */
enum {
    IR_OWN_CHAIN_LIMIT = 256,
    IR_SHARED_CHAINS = 64,
    IR_CHAIN_COUNT = IR_OWN_CHAIN_LIMIT + IR_SHARED_CHAINS
};

static inline unsigned ir_chain_of(ir_op op)
{
    return op < IR_OWN_CHAIN_LIMIT ? op : IR_OWN_CHAIN_LIMIT + op % IR_SHARED_CHAINS;
}

struct ir_op_index {
    /* Entry c starts chain c, and entry IR_CHAIN_COUNT + i stands for the module's lifted[i]. Each
     * but a chain's last holds the distance to the next, in bytes. */
    uint32_t *steps, *last_lifted[IR_CHAIN_COUNT];

    struct ir_op_link *last_built[IR_CHAIN_COUNT]; /* it leads round to the first */
};

struct ir_op_search {
    const char *steps, *nodes; /* the entry and the node of the first lifted instruction */
    ptrdiff_t at, last;        /* in bytes from that entry */
    const struct ir_op_link *built, *last_built; /* the next one, or NULL */
    ir_op op;
};

/* For a module that was built and not lifted. */
void ir_index_ops(struct ir_module *module);

static inline struct ir_op_search ir_search_op(struct ir_module *module, ir_op op)
{
    if (!module->held[op])
        return (struct ir_op_search){0};
    if (!module->by_op)
        ir_index_ops(module);

    const struct ir_op_index *index = module->by_op;
    const char *steps = (const char *)&index->steps[IR_CHAIN_COUNT];
    unsigned chain = ir_chain_of(op);
    const struct ir_op_link *last = index->last_built[chain];

    return (struct ir_op_search){
        .steps = steps,
        .nodes = (const char *)module->lifted,
        .at = (const char *)&index->steps[chain] - steps,
        .last = (const char *)index->last_lifted[chain] - steps,
        .built = last ? last->next : NULL,
        .last_built = last,
        .op = op,
    };
}

static inline bool ir_is_found(const struct ir_op_search *search, const struct ir_inst *inst)
{
    return inst->op == search->op && !inst->removed;
}

/* The next instruction that passes the test, which is inlined; NULL after the last. */
static ALWAYS_INLINE const struct ir_inst *
ir_find_if(const struct ir_module *module, struct ir_op_search *search,
           bool (*test)(const struct ir_module *module, const struct ir_inst *inst))
{
    enum { SCALE = sizeof(struct ir_inst) / sizeof(uint32_t) };
    const char *steps = search->steps, *nodes = search->nodes;

    for (ptrdiff_t at = search->at, last = search->last; at != last;) {
        at += *(const uint32_t *)(steps + at);

        const struct ir_inst *inst = (const struct ir_inst *)(nodes + at * SCALE);
        if (ir_is_found(search, inst) && test(module, inst)) {
            if (at != last)
                __builtin_prefetch(nodes + (at + *(const uint32_t *)(steps + at)) * SCALE);
            search->at = at;
            return inst;
        }
    }
    search->at = search->last;
    while (search->built) {
        const struct ir_op_link *link = search->built;

        search->built = link == search->last_built ? NULL : link->next;
        if (ir_is_found(search, link->inst) && test(module, link->inst))
            return link->inst;
    }
    return NULL;
}

static inline bool ir_is_any(const struct ir_module *module, const struct ir_inst *inst)
{
    (void)module, (void)inst;
    return true;
}

static inline const struct ir_inst *ir_next_found(struct ir_op_search *search)
{
    return ir_find_if(NULL, search, ir_is_any);
}

/* The lifted ones in their first order, then those that were built or edited, in that order. The
 * body may edit and remove anything; what it adds is not visited. An instruction whose op was
 * changed may be visited twice. For names and decorations, see ir/decorations.h instead. */
#define IR_FOR_EACH_OP(name, module, op)                                                           \
    for (struct ir_op_search name##_search = ir_search_op(module, op),                             \
                             *name##_once = &name##_search;                                        \
         name##_once; name##_once = NULL)                                                          \
        for (const struct ir_inst *name; (name = ir_next_found(&name##_search));)

size_t ir_count_op(struct ir_module *module, ir_op op);

#endif
