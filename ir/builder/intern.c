/* Finding a type or constant by its contents. */
#include "ir/builder/types.h"

#include "base/hash.h"
#include "ir/builder/builder.h"
#include "ir/by_op.h"
#include "ir/decorations.h"

struct key {
    struct ir_module *module;
    ir_op op;
    ir_id type;
    struct ir_list arguments;
};

/* Only constants, aggregates and pointers may be declared twice (SPIR-V 2.8, "Types and
 * Variables"). Any other type must be reused even if it is decorated. */
static bool allows_duplicates(const struct ir_inst *inst)
{
    return inst->type || inst->op == IR_OP(TypeStruct) || inst->op == IR_OP(TypeArray) ||
           inst->op == IR_OP(TypeRuntimeArray) || inst->op == IR_OP(TypePointer) ||
           inst->op == IR_OP(TypeUntypedPointerKHR);
}

static bool is_reusable(struct ir_module *module, const struct ir_inst *inst)
{
    return !inst->removed && !(allows_duplicates(inst) && ir_is_decorated(module, inst->result));
}

static bool has_contents(const void *value, const void *wanted)
{
    const struct ir_inst *inst = value;
    const struct key *key = wanted;

    if (inst->op != key->op || inst->type != key->type ||
        inst->argument_count != key->arguments.count)
        return false;
    for (size_t i = 0; i < key->arguments.count; i++) {
        if (inst->arguments[i] != key->arguments.words[i])
            return false;
    }
    return true;
}

/* Most keys have at most four arguments. Those take no loop, whose end no processor could predict.
 */
static inline uint64_t hash_of(const struct key *key)
{
    static const uint32_t none[1];
    size_t count = key->arguments.count, last = count ? count - 1 : 0;
    const uint32_t *words = count ? key->arguments.words : none;
    uint64_t hash =
        ((uint64_t)key->type << 16 | key->op) * 0x9E3779B1 +
        ((uint64_t)words[0] << 32 | words[last]) +
        ((uint64_t)words[last / 2] << 32 | words[last - last / 2]) * UINT64_C(0xFF51AFD7ED558CCD);

    for (size_t i = 1; count > 4 && i < last; i++)
        hash = hash_mix(hash, words[i]);
    /* So far it is linear, and evenly spaced constants would crowd into parts of the map. */
    return hash ^ hash >> 29;
}

static inline union map_value *find(const struct key *key)
{
    return map_intern(key->module->job, &key->module->interned, hash_of(key), has_contents, key);
}

static inline void index_global(struct ir_module *module, const struct ir_inst *inst)
{
    /* A global from ir_append() may be about to be decorated, so it is not shared. */
    if (inst->owned && allows_duplicates(inst))
        return;

    union map_value *slot =
        find(&(struct key){module, inst->op, inst->type, ir_arguments_from(inst, 0)});
    if (!slot->pointer || !is_reusable(module, slot->pointer))
        slot->pointer = (void *)inst;
}

/* A pass asks for few kinds of a lifted module's globals, so each op is indexed when it does. */
NOINLINE static void index_op(struct ir_module *module, ir_op op)
{
    enum { USUAL_COUNT = 384 };
    size_t count = module->interned.count + ir_count_op(module, op);

    map_reserve(module->job, &module->interned,
                MAX(count + count / 8, MIN(module->bound / 2, USUAL_COUNT)));
    IR_FOR_EACH_OP(inst, module, op) {
        if (inst->section == IR_GLOBALS)
            index_global(module, inst);
    }
    bits_add(module->interned_ops, op);
}

/* Indexes the globals that were added since the last call, and have bypassed ir_intern(). */
NOINLINE static void index_new_globals(struct ir_module *module)
{
    const struct ir_inst *end = &module->markers[IR_GLOBALS + 1], *last = module->last_interned;

    if (!last)
        last = module->source ? end->previous : &module->markers[IR_GLOBALS];
    while (last->removed)
        last = last->previous;
    IR_FOR_EACH(inst, last, end) {
        if (inst->result)
            index_global(module, inst);
    }
    module->last_interned = end->previous;
}

ir_id ir_intern(struct ir_builder *b, ir_op op, ir_id type, struct ir_list arguments)
{
    struct ir_module *module = b->module;

    if (module->source && !bits_has(module->interned_ops, op))
        index_op(module, op);
    if (module->last_interned != module->markers[IR_GLOBALS + 1].previous)
        index_new_globals(module);
    union map_value *slot = find(&(struct key){module, op, type, arguments});
    if (!slot->pointer || !is_reusable(module, slot->pointer)) {
        module->last_interned = ir_append(module, op, type, arguments);
        slot->pointer = (void *)module->last_interned;
    }
    return ((const struct ir_inst *)slot->pointer)->result;
}
