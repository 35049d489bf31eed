/* The shortcuts of the IR against the plain list of instructions. */
#include "base/hash.h"
#include "base/text.h"
#include "ir/builder/builder.h"
#include "ir/by_op.h"
#include "ir/decorations.h"
#include "tests/ir/fixture.h"

/* The last two share a chain of the index by op. */
static const ir_op ops[] = {IR_OP(FNegate), IR_OP(CopyObject), IR_GLSL(RoundEven), IR_GLSL(Length)};

enum { X = 2, F32 = 3 };

struct trial {
    uint64_t seed;
    uint32_t length; /* of the function */
};

static uint32_t draw(struct trial *trial, uint32_t count)
{
    trial->seed = hash_mix(trial->seed, 1);
    return (uint32_t)(trial->seed % count);
}

static void assemble_function(struct fixture *fixture, uint32_t length)
{
    struct text text = {.arena = &fixture->job.arena};

    text_format(&text, "%s",
                COMPUTE_PREAMBLE "%3 = OpTypeFloat 32\n%2 = OpConstant %3 1\n"
                                 "%4 = OpTypeVoid\n%5 = OpTypeFunction %4\n"
                                 "%1 = OpFunction %4 None %5\n%6 = OpLabel\n");
    for (uint32_t i = 0; i < length; i++)
        text_format(&text, "%%%u = %s %%3 %%2\n", 7 + i, i % 3 ? "OpFNegate" : "OpCopyObject");
    text_format(&text, "OpReturn\nOpFunctionEnd\n");
    assemble(fixture, text_string(&text));
}

/* A random one of the function's values, or NULL. */
static const struct ir_inst *draw_value(struct ir_module *module, struct trial *trial)
{
    const struct ir_inst *inst = ir_def(module, draw(trial, module->bound));
    return inst->type && inst->parent ? inst : NULL;
}

static void edit_once(struct ir_builder *b, struct trial *trial)
{
    const struct ir_inst *inst = draw_value(b->module, trial),
                         *other = draw_value(b->module, trial);
    ir_id x = ir_f32(b, (float)draw(trial, 50));

    if (!inst || !other)
        return;
    switch (draw(trial, 6)) {
    case 0:
        ir_place_before(b, inst);
        for (uint32_t count = draw(trial, 40); count > 0; count--)
            ir_unary(b, ops[draw(trial, COUNT_OF(ops))], x);
        break;
    case 1:
        ir_set_argument(b->module, inst, 0, x);
        break;
    case 2:
        /* An instruction that got a former op back would be found twice. */
        if (inst->op == ops[0])
            ir_set_operation(b->module, inst, ops[1 + draw(trial, COUNT_OF(ops) - 1)], IR_LIST(x));
        break;
    case 3:
        ir_move_before(b->module, inst, other);
        break;
    case 4:
        ir_ensure_decoration(b->module, inst->result, SpvDecorationNoContraction);
        break;
    default:
        ir_remove(b->module, inst);
    }
}

static void check_emit(struct ir_module *module)
{
    struct ir_words emitted = ir_emit(module);
    size_t at = IR_HEADER_WORDS;

    for (const struct ir_inst *inst = module->markers; inst; inst = inst->next) {
        size_t count = inst->prefix + inst->argument_count;

        assert_in_range(at + count, 0, emitted.count);
        if (count)
            assert_memory_equal(emitted.words + at, inst->arguments - inst->prefix,
                                count * sizeof(uint32_t));
        at += count;
    }
    assert_int_equal(at, emitted.count);
}

static void check_index(struct ir_module *module, ir_op op)
{
    uint8_t *visits = JOB_NEW_ARRAY(module->job, uint8_t, module->bound);
    size_t count = 0;

    IR_FOR_EACH_OP(inst, module, op)
        visits[inst->result]++;
    IR_FOR_EACH_IN(inst, module, IR_FUNCTIONS) {
        assert_int_equal(visits[inst->result], inst->op == op);
        count += inst->op == op;
    }
    assert_int_equal(ir_count_op(module, op), count);
}

static void edit_at_random(struct ir_module *module, void *data)
{
    struct ir_builder b = ir_builder_for(module);

    for (unsigned round = 0; round < 8; round++) {
        for (unsigned i = 0; i < round * round; i++)
            edit_once(&b, data);
        check_emit(module);
        for (size_t i = 0; i < COUNT_OF(ops); i++)
            check_index(module, ops[i]);
    }
}

/* The last module is so large that lifting counts its instructions first. */
TEST(runs_and_the_index_by_op_follow_edits)
{
    enum { TRIALS = 40 };

    for (uint32_t i = 1; i <= TRIALS; i++) {
        struct trial trial = {i, i < TRIALS ? i * 7 : 20000};
        struct fixture fixture = {.edit = edit_at_random, .data = &trial};

        assemble_function(&fixture, trial.length);
        edit_and_validate(&fixture);
        job_free(&fixture.job);
    }
}

static void ask_again_after_edits(struct ir_module *module, void *data)
{
    struct ir_builder b = ir_builder_for(module);
    ir_id vector = ir_type(&b, IR_F32, 3), two = ir_f32(&b, 2), three = ir_f32(&b, 3),
          four = ir_f32(&b, 4);

    (void)data;
    assert_int_equal(ir_f32(&b, 1), X);
    ir_decorate(module, two, SpvDecorationRelaxedPrecision, IR_NONE);
    assert_int_not_equal(ir_f32(&b, 2), two);
    ir_set_argument(module, ir_def(module, three), 0, 0);
    assert_int_not_equal(ir_f32(&b, 3), three);
    ir_remove(module, ir_def(module, four));
    assert_int_not_equal(ir_f32(&b, 4), four);

    assert_int_equal(ir_scalar_of(&b, vector), IR_F32);
    ir_set_argument(module, ir_def(module, F32), 0, 16);
    assert_int_equal(ir_scalar_of(&b, vector), IR_F16);
    ir_set_argument(module, ir_def(module, F32), 0, 64);
    assert_int_equal(ir_scalar_of(&b, vector), IR_F64);
    assert_int_not_equal(ir_type(&b, IR_F32, 3), vector);
}

TEST(the_builder_forgets_types_and_constants_that_change)
{
    struct fixture fixture = {.edit = ask_again_after_edits};

    assemble_function(&fixture, 1);
    assert_true(try_edit(&fixture));
    job_free(&fixture.job);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(runs_and_the_index_by_op_follow_edits),
        cmocka_unit_test(the_builder_forgets_types_and_constants_that_change),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
