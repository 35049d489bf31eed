/* The watch without a device: the test writes the buffer. */
#include "tests/watch/watching.h"

#include "ir/analysis/contents.h"
#include "mend/mend.h"
#include "mend/watch/buffer.h"
#include "mend/watch/watch.h"
#include "tests/layer/attaching.h"

#include <stdlib.h>

static struct watch_buffer *buffer;
static struct watch *watch;
static struct settings settings;
static struct plan *plan;

static int set_up(void **state)
{
    static const struct database no_rules;

    buffer = calloc(1, sizeof *buffer);
    watch = watch_create((struct watch_target){buffer, 0x1000, IR_STAGE_COMPUTE});
    settings_init(&settings);
    assert_true(settings_set(&settings, SETTING_PASSES, "float-negate-bits", &(struct failure){0}));
    plan = plan_make(&no_rules, &settings, NULL, NULL);
    return watch_set_up(state);
}

static int tear_down(void **state)
{
    plan_free(plan);
    settings_free(&settings);
    watch_destroy(watch);
    free(buffer);
    return watch_tear_down(state);
}

static struct mend_result mend(struct code code)
{
    return mend_shader(plan, &(struct mend_input){code, .watch = watch}, &test_arena);
}

static struct text reports;

static void take_report(const void *context, const char *report)
{
    (void)context;
    text_format(&reports, "%s\n", report);
}

static const char *read_reports(void)
{
    reports = (struct text){.arena = &test_arena};
    watch_read(watch, take_report, NULL);
    return text_string(&reports);
}

/* Of the second shader, whose first site has made a NaN from -0.1. */
static const uint32_t sample[] = {
    [WATCH_BIT_COUNT] = 1 + 2 + 19,
    [WATCH_SLOT] = 1,
    [WATCH_FINDING] = 2 | WATCH_IS_NAN,
    [WATCH_OPERANDS] = 0xbdcccccd,
};

static void write_sample(uint32_t index, uint32_t chosen_words)
{
    for (uint32_t i = 0; i < COUNT_OF(sample); i++)
        buffer->records[index][i] = chosen_words >> i & 1 ? sample[i] : 0;
}

static void mend_two_shaders(void)
{
    for (uint32_t variant = 0; variant < 2; variant++)
        assert_int_equal(mend(watched_module("root.comp", variant)).events->kind, MEND_WATCHED);
}

TEST(a_record_waits_until_all_its_words_have_come)
{
    enum { ALL = (1 << COUNT_OF(sample)) - 1 };

    mend_two_shaders();
    buffer->record_count = 1;
    for (uint32_t chosen = 0; chosen < ALL; chosen++) {
        write_sample(0, chosen);
        assert_string_equal(read_reports(), "");
    }
    write_sample(0, ALL);
    assert_holds(read_reports(), "(root.comp:8) makes a NaN from -0.1\n");
    assert_string_equal(read_reports(), "");
}

TEST(a_record_of_no_shader_is_called_that)
{
    buffer->record_count = 1;
    write_sample(0, UINT32_MAX);
    assert_string_equal(read_reports(), "NaN watch: something else has written to its buffer\n");
}

TEST(a_full_buffer_is_told_once)
{
    mend_two_shaders();
    for (uint32_t i = 0; i < WATCH_RECORD_LIMIT; i++)
        write_sample(i, UINT32_MAX);
    buffer->record_count = WATCH_RECORD_LIMIT;
    assert_null(strstr(read_reports(), "no room"));
    buffer->record_count += 2;
    assert_string_equal(read_reports(),
                        "NaN watch: 4096 shaders have reported, and there is no room for more\n");
    assert_string_equal(read_reports(), "");
}

TEST(a_stage_that_may_not_store_stays_as_it_is)
{
    assert_int_equal(mend(watched_module("stage.tese", 0)).status, MEND_UNCHANGED);
}

TEST(a_module_that_cannot_be_watched_keeps_its_cures)
{
    struct code code = watched_module("root.comp", 0);
    struct ir_raw raw = ir_raw_start(code.words, code.size);
    struct ir_contents contents;

    while (ir_raw_next(&raw) && raw.opcode != SpvOpMemoryModel)
        continue;
    ((uint32_t *)raw.words)[1] = SpvAddressingModelPhysical32;

    struct mend_result result = mend(code);
    assert_int_equal(result.events->kind, MEND_WATCH_FAILED);
    assert_int_equal(result.status, MEND_CHANGED);
    ir_contents_gather(&contents, result.code.words, result.code.size);
    assert_false(ir_contents_has_op(&contents, IR_OP(FNegate)));
    assert_false(ir_contents_has_op(&contents, IR_OP(FunctionCall)));
}

#define RECORDS_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        RECORDS_TEST(a_record_waits_until_all_its_words_have_come),
        RECORDS_TEST(a_record_of_no_shader_is_called_that),
        RECORDS_TEST(a_full_buffer_is_told_once),
        RECORDS_TEST(a_stage_that_may_not_store_stays_as_it_is),
        RECORDS_TEST(a_module_that_cannot_be_watched_keeps_its_cures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
