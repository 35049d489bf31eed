/* Finding a type or constant by its contents. */
#include "ir/builder/types.h"

#include "base/hash.h"
#include "ir/builder/builder.h"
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

static inline union map_value *find(const struct key *key)
{
    uint64_t hash = (uint64_t)key->type << 16 | key->op;

    for (size_t i = 0; i < key->arguments.count; i++)
        hash = hash_mix(hash << 1 | hash >> 63, (uint64_t)key->arguments.words[i] << 24);
    return map_intern(key->module->job, key->module->interned, hash, has_contents, key);
}

static struct map *create_index(struct ir_module *module)
{
    struct map *index = JOB_NEW(module->job, struct map);
    size_t count = 0;

    IR_FOR_EACH_IN(inst, module, IR_GLOBALS)
        count++;
    map_reserve(module->job, index, count + count / 8);
    return index;
}

/* Indexes the globals that were added since the last call, also those that bypassed ir_intern(). */
NOINLINE static void index_new_globals(struct ir_module *module)
{
    const struct ir_inst *end = &module->markers[IR_GLOBALS + 1], *last = module->last_interned;

    if (!module->interned) {
        module->interned = create_index(module);
        last = &module->markers[IR_GLOBALS];
    }
    while (last->removed)
        last = last->previous;
    IR_FOR_EACH(inst, last, end) {
        if (!inst->result || inst->op == IR_OP(Variable) || inst->op == IR_OP(ExtInst))
            continue;
        union map_value *slot =
            find(&(struct key){module, inst->op, inst->type, ir_arguments_from(inst, 0)});
        /* A global from ir_append() may be about to be decorated, so it is not shared. */
        if ((!slot->pointer || !is_reusable(module, slot->pointer)) &&
            !(inst->owned && allows_duplicates(inst)))
            slot->pointer = (void *)inst;
    }
    module->last_interned = end->previous;
}

ir_id ir_intern(struct ir_builder *b, ir_op op, ir_id type, struct ir_list arguments)
{
    struct ir_module *module = b->module;

    if (module->last_interned != module->markers[IR_GLOBALS + 1].previous)
        index_new_globals(module);
    union map_value *slot = find(&(struct key){module, op, type, arguments});
    if (!slot->pointer || !is_reusable(module, slot->pointer)) {
        module->last_interned = ir_append(module, op, type, arguments);
        slot->pointer = (void *)module->last_interned;
    }
    return ((const struct ir_inst *)slot->pointer)->result;
}
