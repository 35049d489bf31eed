/* The state of the process and thread that the layer finds itself in changes nothing that it sends
 * down, and is itself left as it was. */
#include "tests/layer/tour.h"

#include <fenv.h>
#include <locale.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#ifdef __SSE__
#include <xmmintrin.h>
#endif

/* The polyfill gives the layer decimal points to read, a quotient to round and a denormal. */
static uint64_t mend_in_a_plain_process(void)
{
    set_variable("SHADERMEND_PASSES", "safe");
    set_variable("SHADERMEND_SKIP", "float-negate-bits");
    set_variable("SHADERMEND_DUMP", in_home("dump"));
    use_rules(
        "{\"id\": \"r\", \"polyfills\": [{\"instruction\": \"OpFNegate\", \"wgsl\": "
        "\"fn polyfill(x: f32) -> f32 { return x * (0.1f / 3.0f) + f32(1e-310 * 1e300); }\"}]}");
    assert_int_equal(take_tour(), VK_SUCCESS);
    assert_mended(TOUR_SHADER_COUNT);
    return recorder.shaders[0].hash;
}

static void assert_tour_gave(VkResult result, uint64_t hash)
{
    assert_int_equal(result, VK_SUCCESS);
    assert_int_equal(recorder.shader_count, TOUR_SHADER_COUNT);
    for (size_t i = 0; i < TOUR_SHADER_COUNT; i++)
        assert_true(recorder.shaders[i].hash == hash);
    assert_string_equal(log_text(), "");
}

static void *tour_on_thread(void *result)
{
    *(VkResult *)result = take_tour();
    return NULL;
}

TEST(a_small_stack_is_enough)
{
    uint64_t hash = mend_in_a_plain_process();
    pthread_attr_t attributes;
    pthread_t thread;
    VkResult result;

    pthread_attr_init(&attributes);
    assert_int_equal(pthread_attr_setstacksize(&attributes, 256 << 10), 0);
    assert_int_equal(pthread_create(&thread, &attributes, tour_on_thread, &result), 0);
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
    assert_tour_gave(result, hash);
}

/* Turkish has a decimal comma, and an I whose lower case is not i. */
TEST(the_locale_does_not_matter)
{
    const char *arguments[] = {"localedef",      "-i", "tr_TR", "-f", "ISO-8859-9",
                               in_home("tr_TR"), NULL};
    uint64_t hash = mend_in_a_plain_process();
    struct arena arena = {0};
    struct os_ending ending;

    assert_int_equal(os_run(&arena, &(struct os_command){arguments}, &ending), 0);
    arena_free(&arena);
    set_variable("LOCPATH", in_home(""));
    assert_non_null(setlocale(LC_ALL, "tr_TR"));

    set_variable("SHADERMEND_SKIP", "FLOAT-NEGATE-BITS");
    VkResult result = take_tour();
    char point = *localeconv()->decimal_point;
    setlocale(LC_ALL, "C");
    assert_int_equal(point, ',');
    assert_tour_gave(result, hash);
}

static bool flushes_to_zero(void)
{
    volatile float least_normal = 0x1p-126f;
    return least_normal / 2 == 0;
}

static void flush_to_zero(void)
{
#if defined(__SSE__)
    enum { FLUSH_RESULTS = 0x8000, FLUSH_OPERANDS = 0x40 };
    _mm_setcsr(_mm_getcsr() | FLUSH_RESULTS | FLUSH_OPERANDS);
#elif defined(__aarch64__)
    __asm__ volatile("msr fpcr, %0" : : "r"(UINT64_C(1) << 24));
#else
    skip();
#endif
}

TEST(the_floating_point_mode_does_not_matter)
{
    uint64_t hash = mend_in_a_plain_process();

    flush_to_zero();
    fesetround(FE_DOWNWARD);
    VkResult result = take_tour();
    bool mode_is_kept = flushes_to_zero() && fegetround() == FE_DOWNWARD;
    fesetenv(FE_DFL_ENV);
    assert_true(mode_is_kept);
    assert_tour_gave(result, hash);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LAYER_TEST(a_small_stack_is_enough),
        LAYER_TEST(the_locale_does_not_matter),
        LAYER_TEST(the_floating_point_mode_does_not_matter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
