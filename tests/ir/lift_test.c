#include "ir/analysis/scan.h"
#include "ir/analysis/uses.h"
#include "ir/builder/builder.h"
#include "ir/decorations.h"
#include "ir/raw.h"
#include "tests/ir/fixture.h"

/* The comments give each instruction's offset in words. */
static const char sample[] = COMPUTE_PREAMBLE /* 5, 7, 10, 15 */
    "%2 = OpTypeVoid\n"                       /* 21 */
    "%3 = OpTypeFunction %2\n"                /* 23 */
    "%4 = OpTypeFloat 32\n"                   /* 26 */
    "%5 = OpConstant %4 1\n"                  /* 29 */
    "%1 = OpFunction %2 None %3\n"            /* 33 */
    "%6 = OpLabel\n"                          /* 38 */
    "%7 = OpFNegate %4 %5\n"                  /* 40 */
    "OpReturn\n"                              /* 44 */
    "OpFunctionEnd\n";                        /* 45 */

enum { SAMPLE_WORDS = 46, UNKNOWN_OPCODE = 0x7777 };

#define FIRST_WORD(count, opcode) ((uint32_t)(count) << SpvWordCountShift | (opcode))

static uint32_t *assemble_sample(struct fixture *fixture)
{
    assemble(fixture, sample);
    assert_int_equal(fixture->code.size, SAMPLE_WORDS * sizeof(uint32_t));
    return (uint32_t *)fixture->code.words;
}

static void assert_round_trip(struct fixture *fixture)
{
    assert_true(try_edit(fixture));
    assert_int_equal(fixture->result.count * sizeof(uint32_t), fixture->code.size);
    assert_memory_equal(fixture->result.words, fixture->code.words, fixture->code.size);
}

TEST(a_fault_is_named_with_its_word)
{
    static const struct {
        uint32_t offset, word;
        const char *message;
    } faults[] = {
        {0, 0x03022307, "word 0: the module is in the other byte order"},
        {0, 0x6D6F6340, "word 0: 0x6d6f6340 is not SPIR-V's magic number"},
        {1, 0x00020000, "word 1: 0x00020000 is no version of SPIR-V 1"},
        {3, 4194304, "word 3: the id bound 4194304 is past the limit of 4194303"},
        {3, 7, "word 40: OpFNegate has an id outside the bound of 7"},
        {40, FIRST_WORD(0, SpvOpFNegate),
         "word 40: OpFNegate has a word count of 0, too few for it"},
        {40, FIRST_WORD(3, SpvOpFNegate),
         "word 40: OpFNegate has a word count of 3, too few for it"},
        {40, FIRST_WORD(9, SpvOpFNegate),
         "word 40: OpFNegate takes 9 words, but the module ends after 6"},
        {42, 5, "word 40: OpFNegate defines %5 a second time"},
        {44, FIRST_WORD(1, SpvOpNop),
         "word 45: OpFunctionEnd follows a block without a terminator"},
        {14, 0x41414141, "word 10: OpEntryPoint has a string without an end"},
        {38, FIRST_WORD(7, UNKNOWN_OPCODE),
         "word 46: the module ends without function %1, which OpEntryPoint names"},
        {12, 6, "word 46: the module ends without function %6, which OpEntryPoint names"},
    };

    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        struct fixture fixture = {0};

        assemble_sample(&fixture)[faults[i].offset] = faults[i].word;
        assert_false(try_edit(&fixture));
        assert_string_equal(fixture.job.failure.message, faults[i].message);
        job_free(&fixture.job);
    }
}

TEST(every_truncation_is_noticed_by_the_scan_and_refused)
{
    static const struct ir_watch nothing;
    struct fixture fixture = {0};

    assemble_sample(&fixture);
    assert_false(ir_scan(&nothing, fixture.code.words, fixture.code.size));
    while (fixture.code.size--) {
        assert_true(ir_scan(&nothing, fixture.code.words, fixture.code.size));
        assert_false(try_edit(&fixture));
        assert_memory_equal(fixture.job.failure.message, "word ", 5);
    }
    job_free(&fixture.job);
}

TEST(a_terminator_between_functions_is_refused)
{
    struct fixture fixture = {0};
    uint32_t words[SAMPLE_WORDS + 5] = {[SAMPLE_WORDS] = FIRST_WORD(1, SpvOpReturn),
                                        FIRST_WORD(4, SpvOpLine)};

    memcpy(words, assemble_sample(&fixture), SAMPLE_WORDS * sizeof *words);
    fixture.code = (struct code){words, sizeof words};
    assert_false(try_edit(&fixture));
    assert_string_equal(fixture.job.failure.message, "word 46: OpReturn stands outside a function");
    job_free(&fixture.job);
}

TEST(the_scan_lets_a_module_go_on_after_its_last_function)
{
    static const struct ir_watch nothing;
    struct fixture fixture = {0};
    uint32_t words[SAMPLE_WORDS + 1] = {[SAMPLE_WORDS] = FIRST_WORD(1, SpvOpNoLine)};

    memcpy(words, assemble_sample(&fixture), SAMPLE_WORDS * sizeof *words);
    assert_false(ir_scan(&nothing, words, sizeof words));
    job_free(&fixture.job);
}

/* Debian 12's assembler knows no graphs, and the scan needs only this outline of one. */
TEST(the_scan_finds_nothing_to_do_in_a_whole_graph)
{
    /* clang-format off */
    static const uint32_t words[] = {
        SpvMagicNumber, IR_VERSION(1, 6), 0, 3, 0,
        FIRST_WORD(2, SpvOpCapability), SpvCapabilityGraphARM,
        FIRST_WORD(3, SpvOpGraphEntryPointARM), 2, 'g',
        FIRST_WORD(3, SpvOpGraphARM), 1, 2,
        FIRST_WORD(1, SpvOpGraphEndARM),
    };
    /* clang-format on */
    static struct ir_watch watch;

    for (size_t size = 0; size < sizeof words; size++)
        assert_true(ir_scan(&watch, words, size));
    ir_watch_op(&watch, IR_OP(Capability));
    assert_false(ir_scan(&watch, words, sizeof words));
}

TEST(the_scan_finds_what_is_watched_and_nothing_else)
{
    static struct ir_watch others, op, capability;
    struct fixture fixture = {0};

    assemble_sample(&fixture);
    ir_watch_op(&others, IR_OP(FAdd));
    ir_watch_op(&others, IR_GLSL(FAbs));
    ir_watch_capability(&others, SpvCapabilityFloat16);
    ir_watch_op(&op, IR_OP(FNegate));
    ir_watch_capability(&capability, SpvCapabilityShader);
    assert_false(ir_scan(&others, fixture.code.words, fixture.code.size));
    assert_true(ir_scan(&op, fixture.code.words, fixture.code.size));
    assert_true(ir_scan(&capability, fixture.code.words, fixture.code.size));
    job_free(&fixture.job);
}

/* Float16, an array of structures of f16 vectors in this storage class, and an unused type of
 * pointer to an f16 input. */
#define WITH_F16_IN(storage)                                                                       \
    "OpCapability Float16\n" COMPUTE_PREAMBLE "%2 = OpTypeVoid\n"                                  \
    "%3 = OpTypeFunction %2\n"                                                                     \
    "%4 = OpTypeInt 32 0\n"                                                                        \
    "%5 = OpConstant %4 2\n"                                                                       \
    "%6 = OpTypeFloat 16\n"                                                                        \
    "%7 = OpTypeVector %6 2\n"                                                                     \
    "%8 = OpTypeStruct %4 %7\n"                                                                    \
    "%9 = OpTypeArray %8 %5\n"                                                                     \
    "%10 = OpTypePointer Input %6\n"                                                               \
    "%11 = OpTypePointer " storage " %9\n"                                                         \
    "%13 = OpVariable %11 " storage "\n"                                                           \
    "%1 = OpFunction %2 None %3\n"                                                                 \
    "%12 = OpLabel\n"                                                                              \
    "OpReturn\n"                                                                                   \
    "OpFunctionEnd\n"

TEST(the_scan_tells_16_bit_io_from_16_bit_arithmetic)
{
    static struct ir_watch watch;
    struct fixture fixture = {0};

    ir_watch_16_bit_io(&watch);
    assemble(&fixture, WITH_F16_IN("Output"));
    assert_true(ir_scan(&watch, fixture.code.words, fixture.code.size));
    assemble(&fixture, WITH_F16_IN("Private"));
    assert_false(ir_scan(&watch, fixture.code.words, fixture.code.size));
    job_free(&fixture.job);
}

/* Older assemblers lack OpTypeVectorIdEXT. Its operands are those of OpTypeArray. */
TEST(the_scan_finds_16_bit_io_in_a_vector_sized_by_id)
{
    struct fixture fixture = {0};

    assemble(&fixture, "OpCapability Float16\n" COMPUTE_PREAMBLE "%2 = OpTypeInt 32 0\n"
                       "%3 = OpConstant %2 2\n"
                       "%4 = OpTypeFloat 16\n"
                       "%5 = OpTypeArray %4 %3\n"
                       "%6 = OpTypePointer Output %5\n"
                       "%7 = OpVariable %6 Output\n");
    struct ir_raw raw = ir_raw_start(fixture.code.words, fixture.code.size);
    while (raw.opcode != SpvOpTypeArray)
        assert_true(ir_raw_next(&raw));
    *(uint32_t *)raw.words = FIRST_WORD(raw.count, SpvOpTypeVectorIdEXT);

    assert_true(ir_raw_has_16_bit_io(fixture.code.words, fixture.code.size));
    job_free(&fixture.job);
}

static void check_unknown_is_a_possible_use(struct ir_module *module, void *data)
{
    const struct ir_use *use = ir_first_use(module, 5);

    (void)data;
    assert_non_null(use);
    assert_int_equal(use->inst->op, IR_UNKNOWN);
    assert_false(use->certain);
    assert_ptr_equal(ir_def(module, 7), &ir_opaque);
}

TEST(an_unknown_instruction_is_carried_through)
{
    struct fixture fixture = {.edit = check_unknown_is_a_possible_use};

    assemble_sample(&fixture)[40] = FIRST_WORD(4, UNKNOWN_OPCODE);
    assert_round_trip(&fixture);
    job_free(&fixture.job);
}

static void decorate_constant(struct ir_module *module, void *data)
{
    (void)data;
    ir_decorate(module, 5, SpvDecorationRelaxedPrecision, IR_NONE);
}

TEST(a_new_decoration_goes_above_an_unknown_first_type)
{
    struct fixture fixture = {.edit = decorate_constant};

    assemble_sample(&fixture)[21] = FIRST_WORD(2, UNKNOWN_OPCODE);
    assert_true(try_edit(&fixture));
    assert_int_equal(fixture.result.words[21], FIRST_WORD(3, SpvOpDecorate));
    assert_int_equal(fixture.result.words[24], FIRST_WORD(2, UNKNOWN_OPCODE));
    job_free(&fixture.job);
}

static void add_constant(struct ir_module *module, void *data)
{
    struct ir_builder b = ir_builder_for(module);

    (void)data;
    ir_u32(&b, 7);
}

TEST(a_new_global_goes_above_the_first_functions_line)
{
    enum { WORDS_FROM_LINE = 4 + 5 + 2 + 1 + 1 };
    struct fixture fixture = {.edit = add_constant};

    assemble(&fixture, COMPUTE_PREAMBLE "%4 = OpString \"a.comp\"\n"
                                        "%2 = OpTypeVoid\n"
                                        "%3 = OpTypeFunction %2\n"
                                        "OpLine %4 1 1\n"
                                        "%1 = OpFunction %2 None %3\n"
                                        "%5 = OpLabel\n"
                                        "OpReturn\n"
                                        "OpFunctionEnd\n");
    assert_true(try_edit(&fixture));
    assert_int_equal(fixture.result.words[fixture.result.count - WORDS_FROM_LINE],
                     FIRST_WORD(4, SpvOpLine));
    job_free(&fixture.job);
}

TEST(whatever_lifts_comes_back_word_for_word)
{
    struct fixture original = {0};
    const uint32_t *words = assemble_sample(&original);
    uint32_t random = 1, lifted = 0;

    for (int round = 0; round < 20000; round++) {
        uint32_t changed[SAMPLE_WORDS];
        struct fixture fixture = {.code = {changed, sizeof changed}};

        memcpy(changed, words, sizeof changed);
        for (int i = 0; i < 2; i++) {
            random = random * 1664525 + 1013904223;
            changed[(random >> 8) % SAMPLE_WORDS] ^= 1u << (random >> 27);
        }
        if (try_edit(&fixture)) {
            assert_round_trip(&fixture);
            lifted++;
        }
        job_free(&fixture.job);
    }
    assert_true(lifted > 0);
    job_free(&original.job);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fault_is_named_with_its_word),
        cmocka_unit_test(every_truncation_is_noticed_by_the_scan_and_refused),
        cmocka_unit_test(a_terminator_between_functions_is_refused),
        cmocka_unit_test(the_scan_lets_a_module_go_on_after_its_last_function),
        cmocka_unit_test(the_scan_finds_nothing_to_do_in_a_whole_graph),
        cmocka_unit_test(the_scan_finds_what_is_watched_and_nothing_else),
        cmocka_unit_test(the_scan_tells_16_bit_io_from_16_bit_arithmetic),
        cmocka_unit_test(the_scan_finds_16_bit_io_in_a_vector_sized_by_id),
        cmocka_unit_test(an_unknown_instruction_is_carried_through),
        cmocka_unit_test(a_new_decoration_goes_above_an_unknown_first_type),
        cmocka_unit_test(a_new_global_goes_above_the_first_functions_line),
        cmocka_unit_test(whatever_lifts_comes_back_word_for_word),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
