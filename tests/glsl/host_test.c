/* The round trip in somebody else's process: its threads, stacks, locale and shaders. */
#include "tests/unit.h"

#include "ir/raw.h"
#include "mend/companion.h"
#include "mend/mend.h"
#include "tests/support/support.h"

#include "host.comp.h"

#include <fenv.h>
#include <locale.h>
#include <malloc.h>
#include <pthread.h>
#include <stdlib.h>

enum { THREAD_COUNT = 4, SMALL_STACK = 64 << 10, CYCLES = 1000, MUTATIONS = 1500 };

static const struct code shader = {host_comp, sizeof host_comp};
static struct settings settings;
static struct database database;
static struct plan *plan;

/* As at a reload. Gives the result's hash, or 0 if the shader was left alone. */
static uint64_t open_and_mend(struct code code)
{
    struct companion companion;
    struct arena arena = {0};

    companion_open(&companion, plan);

    struct mend_input input = {code, .glsl = companion.glsl};
    struct mend_result result = mend_shader(plan, &input, &arena);
    uint64_t hash =
        result.status == MEND_CHANGED ? hash_bytes(result.code.words, result.code.size) : 0;

    companion_close(&companion);
    arena_free(&arena);
    return hash;
}

static void *mend_on_thread(void *hash)
{
    fesetround(FE_UPWARD);
    feenableexcept(FE_ALL_EXCEPT);
    *(uint64_t *)hash = open_and_mend(shader);
    return NULL;
}

/* It comes first, so that the threads also race to set the libraries up. */
TEST(threads_with_small_stacks_and_traps_get_the_same)
{
    pthread_t threads[THREAD_COUNT];
    uint64_t hashes[THREAD_COUNT];
    pthread_attr_t attributes;

    pthread_attr_init(&attributes);
    assert_int_equal(pthread_attr_setstacksize(&attributes, MAX(SMALL_STACK, PTHREAD_STACK_MIN)),
                     0);
    for (unsigned i = 0; i < THREAD_COUNT; i++)
        assert_int_equal(pthread_create(&threads[i], &attributes, mend_on_thread, &hashes[i]), 0);
    for (unsigned i = 0; i < THREAD_COUNT; i++)
        pthread_join(threads[i], NULL);
    pthread_attr_destroy(&attributes);

    uint64_t usual = open_and_mend(shader);
    assert_true(usual);
    for (unsigned i = 0; i < THREAD_COUNT; i++)
        assert_int_equal(hashes[i], usual);
}

TEST(a_decimal_comma_does_not_matter)
{
    uint64_t usual = open_and_mend(shader);
    const char *arguments[] = {"localedef", "-i", "tr_TR", "-f", "ISO-8859-9", "./tr_TR", NULL};
    struct arena arena = {0};
    struct os_ending ending;

    assert_int_equal(os_run(&arena, &(struct os_command){arguments}, &ending), 0);
    os_set_variable("LOCPATH", os_real_path(&arena, "."));
    arena_free(&arena);
    assert_non_null(setlocale(LC_ALL, "tr_TR"));

    uint64_t hash = open_and_mend(shader);
    char point = *localeconv()->decimal_point;
    setlocale(LC_ALL, "C");
    assert_int_equal(point, ',');
    assert_int_equal(hash, usual);
}

TEST(reopening_leaves_nothing_behind)
{
    size_t before = 0;

    for (unsigned i = 0; i < CYCLES; i++) {
        if (i == CYCLES / 10)
            before = mallinfo2().uordblks;
        assert_int_equal(open_and_mend(i % 4 ? (struct code){0} : shader) != 0, i % 4 == 0);
    }
    assert_in_range(mallinfo2().uordblks, 0, before + 4096);
}

/* Each has one word changed, mostly to another id. */
TEST(a_broken_module_does_no_harm)
{
    const char *count = os_variable("SHADERMEND_TEST_MUTATIONS");
    unsigned made = 0, left = 0;

    for (unsigned long i = 0; i < (count ? strtoul(count, NULL, 10) : MUTATIONS); i++) {
        uint32_t words[COUNT_OF(host_comp)];
        uint64_t random = hash_mix(hash_mix(1, i), i);
        uint32_t *word = &words[IR_HEADER_WORDS + random % (COUNT_OF(words) - IR_HEADER_WORDS)];

        memcpy(words, host_comp, sizeof words);
        *word = i % 4 ? (*word & ~SpvOpCodeMask) | (uint32_t)(random >> 32) % words[3]
                      : *word ^ UINT32_C(1) << (random >> 32) % 32;
        *(open_and_mend((struct code){words, sizeof words}) ? &made : &left) += 1;
    }
    assert_true(made && left > made);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_with_small_stacks_and_traps_get_the_same),
        cmocka_unit_test(a_decimal_comma_does_not_matter),
        cmocka_unit_test(reopening_leaves_nothing_behind),
        cmocka_unit_test(a_broken_module_does_no_harm),
    };
    struct failure why;

    settings_init(&settings);
    settings_set(&settings, SETTING_PASSES, "glsl-roundtrip", &why);
    plan = plan_make(&database, &settings, NULL, NULL);

    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    plan_free(plan);
    settings_free(&settings);
    return failures;
}
