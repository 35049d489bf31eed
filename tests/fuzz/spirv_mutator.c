/* A mutator that knows where instructions begin and which ids could stand for each other. */
#include "base/hash.h"
#include "base/vector.h"
#include "ir/decorations.h"
#include "ir/operands.h"
#include "passes/registry.h"
#include "tests/fuzz/fuzzer.h"

struct mutation {
    struct ir_module *module;
    VECTOR(const struct ir_inst *) insts;
    uint64_t random;
    uint8_t *data;
    size_t size, room;
};

static uint32_t below(struct mutation *m, size_t limit)
{
    m->random = hash_mix(m->random, 0x9E3779B9);
    return (uint32_t)(m->random % limit);
}

static const struct ir_inst *any_instruction(struct mutation *m)
{
    return m->insts.items[below(m, m->insts.count)];
}

/* An id that is defined like this one: a value of its type, or any other type. */
static ir_id similar_id(struct mutation *m, ir_id id)
{
    const struct ir_inst *old = ir_def(m->module, id);

    for (int tries = 0; tries < 50; tries++) {
        const struct ir_inst *inst = any_instruction(m);
        if (inst->result && inst->type == old->type &&
            inst->section <= old->section + !!old->type &&
            (inst->op == IR_OP(Label)) == (old->op == IR_OP(Label)))
            return inst->result;
    }
    return id;
}

static void change_id(struct mutation *m, const struct ir_inst *inst)
{
    IR_FOR_EACH_ID(operand, m->module, inst) {
        if (!below(m, inst->argument_count))
            ir_set_argument(m->module, inst, operand.index, similar_id(m, operand.id));
    }
}

static void change_type(struct mutation *m, const struct ir_inst *inst)
{
    if (inst->type)
        ir_set_type(m->module, inst, similar_id(m, inst->type));
}

static void change_literal(struct mutation *m, const struct ir_inst *inst)
{
    static const uint32_t words[] = {0,  1,  2,  3,  4,          6,          8,
                                     12, 16, 32, 64, 0x7FFFFFFF, 0x80000000, UINT32_MAX};

    if (inst->argument_count) {
        uint32_t index = below(m, inst->argument_count);
        ir_set_argument(m->module, inst, index, words[below(m, COUNT_OF(words))]);
    }
}

/* Mostly to some pass's trigger. */
static void change_op(struct mutation *m, const struct ir_inst *inst)
{
    bool is_to_any = !below(m, 3);

    for (int tries = 0; tries < 2000; tries++) {
        const struct pass *pass = pass_registry[below(m, pass_count)];
        ir_op op = is_to_any ? (ir_op)below(m, IR_UNKNOWN)
                             : pass->triggers[below(m, PASS_TRIGGER_LIMIT / 2)];

        if (op && ir_shapes[op].form && ir_shapes[op].form == ir_shapes[inst->op].form &&
            ir_shapes[op].least_arguments == inst->argument_count) {
            ir_set_operation(m->module, inst, op, ir_arguments_from(inst, 0));
            return;
        }
    }
}

static void repeat(struct mutation *m, const struct ir_inst *inst)
{
    const struct ir_inst *place = any_instruction(m);

    if (inst->op != IR_OP(Label) && inst->op != IR_OP(FunctionEnd) && inst->op != IR_OP(Function))
        change_id(m, ir_insert(m->module, place->section == inst->section ? place : inst, inst->op,
                               inst->type, 0, ir_arguments_from(inst, 0)));
}

/* Passes must look through copies. */
static void copy_operand(struct mutation *m, const struct ir_inst *inst)
{
    IR_FOR_EACH_ID(operand, m->module, inst) {
        ir_id type = ir_def(m->module, operand.id)->type;
        if (type && inst->parent && !below(m, inst->argument_count))
            ir_set_argument(
                m->module, inst, operand.index,
                ir_insert(m->module, inst, IR_OP(CopyObject), type, 0, IR_LIST(operand.id))
                    ->result);
    }
}

static void decorate(struct mutation *m, const struct ir_inst *inst)
{
    static const SpvDecoration kinds[] = {
        SpvDecorationRelaxedPrecision,
        SpvDecorationNoContraction,
        SpvDecorationNonUniform,
        SpvDecorationNoSignedWrap,
        SpvDecorationVolatile,
        SpvDecorationCoherent,
        SpvDecorationFlat,
    };

    if (inst->result)
        ir_ensure_decoration(m->module, inst->result, kinds[below(m, COUNT_OF(kinds))]);
}

static void remove_instruction(struct mutation *m, const struct ir_inst *inst)
{
    ir_remove(m->module, inst);
}

static void mutate(struct job *job, void *data)
{
    static void (*const edits[])(struct mutation *, const struct ir_inst *) = {
        change_id, change_type, change_literal, change_op, change_op,
        repeat,    repeat,      copy_operand,   decorate,  remove_instruction,
    };
    struct mutation *m = data;

    m->module = ir_lift(job, job_copy(job, m->data, m->size, 1), m->size);
    IR_FOR_EACH(inst, m->module->markers, &m->module->markers[IR_SECTION_COUNT]) {
        if (inst->op != IR_MARKER)
            VECTOR_PUSH(job, &m->insts, inst);
    }
    uint32_t edit = below(m, COUNT_OF(edits) + 2);
    if (edit < COUNT_OF(edits))
        edits[edit](m, any_instruction(m));
    else if (below(m, 4))
        m->module->generator = below(m, UINT32_MAX);
    else
        m->module->version = IR_VERSION(1, below(m, 7));

    struct ir_words result = ir_emit(m->module);
    if (result.count * sizeof(uint32_t) <= m->room) {
        m->size = result.count * sizeof(uint32_t);
        memcpy(m->data, result.words, m->size);
    }
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    struct mutation m = {.random = seed, .data = data, .size = size, .room = room};
    struct job job = {0};
    bool done = below(&m, 8) && job_run(&job, mutate, &m);

    job_free(&job);
    return done ? m.size : LLVMFuzzerMutate(data, size, room);
}
