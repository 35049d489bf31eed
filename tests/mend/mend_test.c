/* mend_shader() under conditions that no real pass or file brings about at will. The linker hands
 * us its calls to malloc(), pthread_mutex_lock(), hash_bytes() and pass_walk(). */
#include "tests/unit.h"

#include "base/os.h"
#include "config/plan/plan.h"
#include "ir/module.h"
#include "logging/logger.h"
#include "mend/spirv_tools.h"

#include <fenv.h>
#include <pthread.h>
#include <stdio.h>

#define MODULE(capabilities, body)                                                                 \
    "OpCapability Shader\n" capabilities "\n"                                                      \
    "%glsl = OpExtInstImport \"GLSL.std.450\"\n"                                                   \
    "OpMemoryModel Logical GLSL450\n"                                                              \
    "OpEntryPoint GLCompute %main \"main\"\n"                                                      \
    "OpExecutionMode %main LocalSize 1 1 1\n"                                                      \
    "%void = OpTypeVoid\n"                                                                         \
    "%function = OpTypeFunction %void\n"                                                           \
    "%float = OpTypeFloat 32\n"                                                                    \
    "%x = OpConstant %float 2\n"                                                                   \
    "%main = OpFunction %void None %function\n"                                                    \
    "%entry = OpLabel\n" body "\n"                                                                 \
    "OpReturn\n"                                                                                   \
    "OpFunctionEnd\n"

#define NEGATE_AND_ABS "%a = OpFNegate %float %x\n %b = OpExtInst %float %glsl FAbs %a\n"

static const char plain[] = MODULE("", "");
static const char negating[] = MODULE("", NEGATE_AND_ABS);
static const char invalid[] = MODULE("", NEGATE_AND_ABS "%c = OpIAdd %float %x %x");
static const char with_16_bit_io[] = MODULE("OpCapability StorageInputOutput16", NEGATE_AND_ABS);

static struct {
    unsigned allocations, locks, hashes;
    unsigned failing_allocation; /* counted from 1 */
    const char *failing_pass;
    bool spoils_module;
    int rounding; /* as the passes found it */
} faults;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's names */
void *__real_malloc(size_t size), *__wrap_malloc(size_t size);
__typeof__(pthread_mutex_lock) __real_pthread_mutex_lock, __wrap_pthread_mutex_lock;
__typeof__(hash_bytes) __real_hash_bytes, __wrap_hash_bytes;
__typeof__(pass_walk) __real_pass_walk, __wrap_pass_walk;

void *__wrap_malloc(size_t size)
{
    return ++faults.allocations == faults.failing_allocation ? NULL : __real_malloc(size);
}

int __wrap_pthread_mutex_lock(pthread_mutex_t *mutex)
{
    faults.locks++;
    return __real_pthread_mutex_lock(mutex);
}

uint64_t __wrap_hash_bytes(const void *bytes, size_t size)
{
    faults.hashes++;
    return __real_hash_bytes(bytes, size);
}

void __wrap_pass_walk(struct ir_module *module, const struct pass_request *request,
                      struct pass_outcome *outcome)
{
    int failing = faults.failing_pass ? pass_find(faults.failing_pass) : -1;

    faults.rounding = fegetround();
    __real_pass_walk(module, request, outcome);
    if (faults.spoils_module)
        module->bound = 1;
    if (failing >= 0 && pass_set_has(&request->passes, (unsigned)failing)) {
        outcome->running = failing;
        job_fail(module->job, FAILURE_UNSUPPORTED, "on purpose");
    }
}
/* NOLINTEND(bugprone-reserved-identifier) */

static struct {
    struct arena arena;
    struct settings settings;
    struct database database;
    struct plan *plan;
    struct logger logger;
    const char *log;
} bench;

static void set(enum setting_id id, const char *value)
{
    struct failure why;
    assert_true(settings_set(&bench.settings, id, value, &why));
}

static int set_up(void **state)
{
    (void)state;
    memset(&faults, 0, sizeof faults);
    memset(&bench, 0, sizeof bench);
    bench.log = "mend_test.log";
    settings_init(&bench.settings);
    set(SETTING_PASSES, "float-negate-bits,float-abs-bits");
    set(SETTING_VALIDATE, "1");
    set(SETTING_LOG_FILE, bench.log);
    assert_int_equal(os_write_file(bench.log, "", 0), 0);
    bench.plan = plan_make(&bench.database, &bench.settings, NULL, NULL);
    bench.logger = (struct logger){bench.plan};
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    plan_free(bench.plan);
    settings_free(&bench.settings);
    arena_free(&bench.arena);
    return os_remove(bench.log);
}

static struct code assemble(const char *text)
{
    struct spirv_complaint why;
    struct code code;

    if (!shadermend_spirv_tools.assemble(&bench.arena, text, strlen(text), IR_VERSION(1, 3), &code,
                                         &why))
        fail_msg("%s", why.message);
    faults.allocations = faults.hashes = 0;
    return code;
}

/* As the layer does. */
static struct mend_result mend_into(struct arena *arena, struct code code)
{
    struct mend_input input = {code, .tools = &shadermend_spirv_tools};
    struct logged_shader logged = {&bench.logger, &input, arena};

    log_input(&logged);
    struct mend_result result = mend_shader(bench.plan, &input, arena);
    log_result(&logged, &result);
    return result;
}

static struct mend_result mend(struct code code)
{
    return mend_into(&bench.arena, code);
}

static bool holds(struct code code, const char *instruction)
{
    struct spirv_complaint why;
    return strstr(shadermend_spirv_tools.disassemble(&bench.arena, code, 0, &why), instruction);
}

/* Takes the log's lines: there must be one, with both phrases, or none if they are NULL. */
static void assert_logged(const char *cause, const char *consequence)
{
    struct os_file log;

    assert_int_equal(os_read_file(&bench.arena, bench.log, SIZE_MAX, &log), 0);
    assert_int_equal(os_write_file(bench.log, "", 0), 0);
    if (!cause)
        assert_string_equal(log.bytes, "");
    else if (!strstr(log.bytes, cause) || !strstr(log.bytes, consequence) ||
             strchr(log.bytes, '\n') != log.bytes + log.size - 1)
        fail_msg("the log holds: %s", log.bytes);
}

static void assert_original(struct mend_result result, enum mend_status status, struct code code)
{
    assert_int_equal(result.status, status);
    assert_ptr_equal(result.code.words, code.words);
    assert_int_equal(result.code.size, code.size);
}

TEST(nothing_to_mend_costs_no_allocation_lock_or_hash)
{
    struct code code = assemble(plain);
    struct arena arena = {0};

    assert_original(mend_into(&arena, code), MEND_UNCHANGED, code);
    assert_int_equal(faults.allocations + faults.locks + faults.hashes, 0);
}

TEST(a_change_needs_no_hash)
{
    struct mend_result result = mend(assemble(negating));

    assert_int_equal(faults.hashes, 0);
    assert_int_equal(result.status, MEND_CHANGED);
    assert_false(result.required || result.incomplete);
    assert_false(holds(result.code, "FNegate") || holds(result.code, "FAbs"));
    assert_logged(NULL, NULL);
}

TEST(a_pass_that_gives_up_leaves_the_other_cures)
{
    faults.failing_pass = "float-abs-bits";
    struct mend_result result = mend(assemble(negating));

    assert_int_equal(result.status, MEND_CHANGED);
    assert_true(result.incomplete);
    assert_true(holds(result.code, "FAbs") && !holds(result.code, "FNegate"));
    assert_logged("float-abs-bits gave up: on purpose", "without that pass");
}

TEST(every_truncation_goes_through_with_at_most_one_line)
{
    const struct code whole = assemble(negating);

    for (struct code code = {whole.words, whole.size - 1}; code.size; code.size--) {
        struct mend_result result = mend(code);

        assert_ptr_equal(result.code.words, code.words);
        assert_logged(result.status == MEND_UNCHANGED ? NULL : "word ", "gets the original");
    }
    assert_ptr_equal(mend((struct code){0}).code.words, NULL);
}

TEST(each_failed_allocation_gives_the_original)
{
    struct code code = assemble(negating);
    unsigned failures = 0;

    for (bool failed = true; failed; failures += failed) {
        struct arena arena = {0};

        faults.allocations = 0;
        faults.failing_allocation = failures + 1;
        struct mend_result result = mend_into(&arena, code);
        failed = faults.allocations >= faults.failing_allocation;
        faults.failing_allocation = 0;
        if (failed)
            assert_original(result, MEND_GAVE_UP, code);
        assert_logged(failed ? "out of memory" : NULL, "gets the original");
        arena_free(&arena);
    }
    assert_true(failures >= 2);
}

TEST(an_invalid_result_gives_the_original)
{
    struct code code = assemble(negating);

    faults.spoils_module = true;
    assert_original(mend(code), MEND_GAVE_UP, code);
    assert_logged("the result is not valid", "gets the original");
}

TEST(an_original_that_is_invalid_too_is_mended)
{
    assert_int_equal(mend(assemble(invalid)).status, MEND_CHANGED);
    assert_logged("rejects the original too", "unchecked");
}

TEST(a_validator_that_is_too_old_says_so)
{
    struct code code = assemble(with_16_bit_io);

    /* The second OpCapability gets a number that no SPIR-V has yet. */
    ((uint32_t *)code.words)[IR_HEADER_WORDS + 3] = 8000;
    assert_int_equal(mend(code).status, MEND_CHANGED);
    assert_logged("too old", "unchecked");
}

TEST(emulation_has_no_original_to_fall_back_on)
{
    unsigned f16_io = (unsigned)pass_find("f16-io");

    pass_set_add(&bench.plan->mandatory, f16_io);
    assert_true(mend(assemble(with_16_bit_io)).required);
    struct code code = assemble(with_16_bit_io);
    struct arena arena = {0};
    faults.failing_allocation = 1;
    assert_original(mend_into(&arena, code), MEND_REFUSED, code);
    assert_logged("error: ", "the call fails");
    arena_free(&arena);
}

TEST(events_are_returned_and_not_logged)
{
    struct mend_input input = {assemble(negating), .tools = &shadermend_spirv_tools};

    faults.failing_pass = "float-abs-bits";
    struct mend_result result = mend_shader(bench.plan, &input, &bench.arena);
    const struct mend_event *failed = result.events, *applied = failed->next;

    assert_int_equal(result.status, MEND_CHANGED);
    assert_int_equal(failed->kind, MEND_PASS_FAILED);
    assert_int_equal(failed->pass.index, pass_find("float-abs-bits"));
    assert_string_equal(failed->reason, "on purpose");
    assert_int_equal(applied->kind, MEND_PASS_APPLIED);
    assert_int_equal(applied->pass.index, pass_find("float-negate-bits"));
    assert_int_equal(applied->count, 1);
    assert_null(applied->next);
    assert_logged(NULL, NULL);
}

TEST(passes_run_in_the_default_floating_point_mode)
{
    struct code code = assemble(negating);

    fesetround(FE_UPWARD);
    mend(code);
    int afterwards = fegetround();
    fesetround(FE_TONEAREST);
    assert_int_equal(faults.rounding, FE_TONEAREST);
    assert_int_equal(afterwards, FE_UPWARD);
}

#define ON_BENCH(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_BENCH(nothing_to_mend_costs_no_allocation_lock_or_hash),
        ON_BENCH(a_change_needs_no_hash),
        ON_BENCH(a_pass_that_gives_up_leaves_the_other_cures),
        ON_BENCH(every_truncation_goes_through_with_at_most_one_line),
        ON_BENCH(each_failed_allocation_gives_the_original),
        ON_BENCH(an_invalid_result_gives_the_original),
        ON_BENCH(an_original_that_is_invalid_too_is_mended),
        ON_BENCH(a_validator_that_is_too_old_says_so),
        ON_BENCH(emulation_has_no_original_to_fall_back_on),
        ON_BENCH(events_are_returned_and_not_logged),
        ON_BENCH(passes_run_in_the_default_floating_point_mode),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
