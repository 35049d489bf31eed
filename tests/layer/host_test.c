/* The state of the process and thread that the layer finds itself in changes nothing that it sends
 * down, and is itself left as it was. */
#include "base/hash.h"
#include "logging/record_folder.h"
#include "tests/layer/tour.h"

#include <fcntl.h>
#include <fenv.h>
#include <inttypes.h>
#include <locale.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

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

TEST(a_number_in_a_rule_file_springs_no_trap)
{
    use_rules("{\"id\": \"r\", \"match\": {\"vendor\": 1e999}, \"passes\": \"safe\"}");
    feenableexcept(FE_OVERFLOW);
    open_instance(NULL);
    fesetenv(FE_DFL_ENV);
    assert_int_equal(log_line_count(), 1);
}

/* --- Files that fight back --- */

static void create_module(void)
{
    runner_create_stage(&runner, &(struct runner_shader){negate_comp.words, negate_comp.size});
}

/* Takes the descriptor, and has the layer log to it under this limit of a file's size. */
static void assert_log_is_harmless(int descriptor, rlim_t size_limit)
{
    int standard_error = dup(STDERR_FILENO);
    struct rlimit limit;
    sigset_t blocked;

    set_variable("SHADERMEND_LOG", "info");
    set_variable("SHADERMEND_LOG_FILE", NULL);
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
    open_on_recorder();

    getrlimit(RLIMIT_FSIZE, &limit);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){size_limit, limit.rlim_max});
    dup2(descriptor, STDERR_FILENO);
    create_module();
    dup2(standard_error, STDERR_FILENO);
    setrlimit(RLIMIT_FSIZE, &limit);
    close(standard_error);
    close(descriptor);

    assert_mended(1);
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    assert_false(sigismember(&blocked, SIGPIPE) || sigismember(&blocked, SIGXFSZ));
}

TEST(a_log_that_nobody_reads_raises_no_signal)
{
    int ends[2];

    assert_int_equal(pipe(ends), 0);
    close(ends[0]);
    assert_log_is_harmless(ends[1], RLIM_INFINITY);
}

TEST(a_log_past_the_limit_of_size_raises_no_signal)
{
    assert_log_is_harmless(creat(in_home("errors"), 0600), 1);
}

static const char *make_pipe(const char *name)
{
    assert_int_equal(mkfifo(in_home(name), 0600), 0);
    return in_home(name);
}

static void make_pipe_for_shader(const char *ending)
{
    char name[64];

    snprintf(name, sizeof name, "pipes/%016" PRIx64 "%s",
             hash_bytes(negate_comp.words, negate_comp.size), ending);
    make_pipe(name);
}

TEST(no_pipe_is_waited_for)
{
    assert_int_equal(os_make_folder(in_home("pipes")), 0);
    make_pipe("pipes/polyfill.wgsl");
    make_pipe("pipes/index.jsonl");
    make_pipe_for_shader(".spv");
    make_pipe_for_shader(".mended.spv");
    use_rules("{\"id\": \"r\", \"polyfills\": {\"instruction\": \"OpFMul\", \"wgsl_file\": "
              "\"pipes/polyfill.wgsl\"}}");
    set_variable("SHADERMEND_DUMP", in_home("pipes"));
    set_variable("SHADERMEND_REPLACE", in_home("pipes"));

    alarm(60);
    open_on_recorder();
    create_module();
    close_runner();
    assert_non_null(strstr(log_text(), "polyfill.wgsl cannot be read: Not a regular file"));
    assert_non_null(strstr(log_text(), ".spv: Not a regular file"));
    assert_non_null(strstr(log_text(), "cannot dump it"));

    set_variable("SHADERMEND_LOG_FILE", make_pipe("pipes/log"));
    open_on_recorder();
    create_module();
    alarm(0);
    assert_mended(2);
}

TEST(the_record_may_be_truncated_while_it_is_mapped)
{
    set_variable("XDG_STATE_HOME", in_home(""));
    open_on_recorder();
    assert_int_equal(truncate(in_home(RECORD_PATH), 0), 0);
    create_module();
    assert_mended(1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LAYER_TEST(a_small_stack_is_enough),
        LAYER_TEST(the_locale_does_not_matter),
        LAYER_TEST(the_floating_point_mode_does_not_matter),
        LAYER_TEST(a_number_in_a_rule_file_springs_no_trap),
        LAYER_TEST(a_log_that_nobody_reads_raises_no_signal),
        LAYER_TEST(a_log_past_the_limit_of_size_raises_no_signal),
        LAYER_TEST(no_pipe_is_waited_for),
        LAYER_TEST(the_record_may_be_truncated_while_it_is_mapped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
