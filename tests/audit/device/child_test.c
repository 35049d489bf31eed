/* The device in its child process. */
#include "audit/device/device.h"
#include "ir/grammar/spirv.h"
#include "tests/audit/device/examples.h"
#include "tests/audit/device/failing_driver.h"
#include "tests/support/support.h"
#include "tests/unit.h"

#include <signal.h>

static const char validation[] = "VK_INSTANCE_LAYERS=" TEST_VALIDATION_LAYER;
static const char preload[] = "LD_PRELOAD=" FAILING_DRIVER;

static const char *const command[] = {SHADERMEND, AUDIT_DEVICE_ARGUMENT, NULL};
static const char *const validated_command[] = {"env", validation, SHADERMEND,
                                                AUDIT_DEVICE_ARGUMENT, NULL};
static const char *const failing_command[] = {"env", preload, SHADERMEND, AUDIT_DEVICE_ARGUMENT,
                                              NULL};

static struct audit_device *device;
static struct example example;
static uint8_t results[EXAMPLE_DATA_SIZE];

static void open_device(const char *const *arguments)
{
    struct failure why;

    audit_device_close(device);
    device = audit_device_open(arguments, 0, &why);
    if (!device)
        fail_msg("%s", why.message);
}

static void assert_example_holds(void)
{
    struct device_result result = audit_device_run(device, &example.workload, results);

    assert_string_equal(result.why, "");
    assert_int_equal(result.status, DEVICE_DONE);
    assert_true(result.is_compiled);
    for (uint32_t i = 0; i < example.check_count; i++) {
        if (!workload_holds(&example.checks[i], results))
            fail_msg("check %u gets 0x%x", i, (unsigned)workload_read(&example.checks[i], results));
    }
    assert_int_equal(audit_device_usage(device).validation_messages, 0);
}

static struct device_result assert_ends_as(enum device_status status, const char *why)
{
    struct device_result result = audit_device_run(device, &example.workload, results);

    if (result.status != status || !strstr(result.why, why))
        fail_msg("expected %d with '%s', got %d with '%s'", status, why, result.status, result.why);
    return result;
}

static void assert_next_workload_runs(void)
{
    example_twice(&example, 21);
    assert_example_holds();
}

static void plant(enum driver_failure failure)
{
    example_twice(&example, 1);
    example.code[GENERATOR_WORD] = failure;
}

TEST(every_stage_and_resource_works_without_a_validation_message)
{
    open_device(validated_command);
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        examples[i](&example);
        assert_example_holds();
        assert_example_holds();
    }
    assert_int_equal(audit_device_usage(device).pipelines, COUNT_OF(examples));

    example_twice(&example, 4);
    example.workload.subgroup_size = audit_device_facts(device)->subgroup_size;
    assert_true(audit_device_facts(device)->can_require_subgroup_size);
    assert_example_holds();
}

TEST(validation_messages_reach_the_parent)
{
    static const VkSpecializationMapEntry too_short = {0, 0, 2};

    open_device(validated_command);
    example_twice(&example, 4);
    example.workload.constants = &too_short;
    example.workload.constant_count = 1;
    example.workload.constant_values = (struct workload_range){0, 4};
    audit_device_run(device, &example.workload, results);
    assert_int_not_equal(audit_device_usage(device).validation_messages, 0);
}

TEST(new_constants_make_a_new_pipeline_and_new_inputs_do_not)
{
    static const VkSpecializationMapEntry factor = {0, 0, 4};

    open_device(command);
    for (uint32_t value = 3; value < 6; value++) {
        example_twice(&example, value);
        assert_example_holds();
    }
    assert_int_equal(audit_device_usage(device).pipelines, 1);
    for (uint32_t value = 3; value < 6; value++) {
        example_twice(&example, value);
        example.workload.constants = &factor;
        example.workload.constant_count = 1;
        example.workload.constant_values = (struct workload_range){0, 4};
        example.checks[0].bits = (uint64_t)value * value;
        assert_example_holds();
    }
    assert_int_equal(audit_device_usage(device).pipelines, 4);

    struct audit_device_usage usage = audit_device_usage(device);
    assert_true(usage.compile_seconds > 0 && usage.first_run_seconds > 0);
    assert_true(usage.compile_seconds + usage.first_run_seconds < audit_device_seconds(device));
}

TEST(memory_does_not_grow_with_the_number_of_workloads)
{
    uint64_t peaks[2];

    open_device(command);
    example_attachments(&example);
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < 500; i++)
            assert_example_holds();
        peaks[round] = audit_device_usage(device).peak_memory;
    }
    assert_in_range(peaks[1] - peaks[0], 0, 1 << 20);
}

TEST(what_is_beyond_the_device_is_unsupported)
{
    open_device(validated_command);
    const VkPhysicalDeviceLimits *limits = &audit_device_facts(device)->limits;

    example_twice(&example, 1);
    example.bindings[0].count = limits->maxPerStageDescriptorStorageBuffers + 1;
    assert_ends_as(DEVICE_UNSUPPORTED, "maxPerStageDescriptorStorageBuffers");

    example_twice(&example, 1);
    example.workload.workgroup_memory_size = limits->maxComputeSharedMemorySize + 1;
    assert_ends_as(DEVICE_UNSUPPORTED, "maxComputeSharedMemorySize");

    example_twice(&example, 1);
    example.workload.subgroup_size = 256;
    assert_ends_as(DEVICE_UNSUPPORTED, "size of subgroup");

    example_twice(&example, 1);
    example.workload.data_size = EXAMPLE_DATA_SIZE;
    example.workload.push_constants.size = limits->maxPushConstantsSize + 4;
    assert_ends_as(DEVICE_UNSUPPORTED, "maxPushConstantsSize");

    example_twice(&example, 1);
    example.bindings[0].first = 1;
    assert_ends_as(DEVICE_UNSUPPORTED, "a resource is missing");

    example_attachments(&example);
    example.resources[example.workload.depth].format = VK_FORMAT_R32_SFLOAT;
    assert_ends_as(DEVICE_UNSUPPORTED, "lacks VkFormat");

    example_attachments(&example);
    example.resources[example.bindings[2].first].samples = 64;
    assert_ends_as(DEVICE_UNSUPPORTED, "lacks VkFormat");

    assert_next_workload_runs();
    assert_int_equal(audit_device_usage(device).children, 1);
}

static const char *lacks(uint32_t version, const uint32_t *instruction)
{
    static uint32_t words[16];
    uint32_t count = *instruction >> SpvWordCountShift;

    words[0] = SpvMagicNumber;
    words[1] = version;
    memcpy(words + 5, instruction, count * sizeof *words);
    const char *name = audit_device_lacks(device, (struct workload_code){words, 4 * (5 + count)});
    return name ? name : "nothing";
}

#define CAPABILITY(name)                                                                           \
    ((const uint32_t[]){2 << SpvWordCountShift | SpvOpCapability, SpvCapability##name})

TEST(it_names_what_the_device_lacks)
{
    static const char name[] = "SPV_NV_shader_sm_builtins";
    const uint32_t latest = IR_VERSION(1, 6);
    uint32_t extension[8] = {8 << SpvWordCountShift | SpvOpExtension};

    open_device(command);
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        examples[i](&example);
        assert_null(audit_device_lacks(device, example.workload.code));
    }
    assert_string_equal(lacks(latest, CAPABILITY(GroupNonUniformBallot)), "nothing");
    assert_string_equal(lacks(latest, CAPABILITY(DemoteToHelperInvocation)), "nothing");
    assert_string_equal(lacks(latest, CAPABILITY(ShaderClockKHR)), "nothing");
    assert_string_equal(lacks(latest, CAPABILITY(Kernel)), "Kernel");
    assert_string_equal(lacks(latest, CAPABILITY(ShaderSMBuiltinsNV)), "ShaderSMBuiltinsNV");
    assert_string_equal(lacks(IR_VERSION(1, 7), CAPABILITY(Shader)), "this version of SPIR-V");
    memcpy(extension + 1, name, sizeof name);
    assert_string_equal(lacks(latest, extension), name);
    if (test_on_current_stack())
        assert_string_equal(lacks(latest, CAPABILITY(FloatControls2)), "nothing");
}

TEST(the_next_workload_runs_after_each_failure)
{
    static const struct {
        enum driver_failure failure;
        enum device_status status;
        const char *why;
        bool is_compiled;
    } rows[] = {
        {REJECTS, DEVICE_REJECTED, "vkCreateShaderModule"},
        {CRASHES_COMPILING, DEVICE_CRASHED, "the driver crashes (Segmentation fault)"},
        {EXITS_COMPILING, DEVICE_CRASHED, "exit status 0"},
        {IS_KILLED_COMPILING, DEVICE_UNSUPPORTED, "from outside"},
        {SPINS_COMPILING, DEVICE_HUNG, "hangs"},
        {CRASHES_RUNNING, DEVICE_CRASHED, "Aborted", true},
        {SLEEPS_RUNNING, DEVICE_HUNG, "hangs", true},
        {LOSES_THE_DEVICE, DEVICE_CRASHED, "lost", true},
    };

    open_device(failing_command);
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        plant(rows[i].failure);
        audit_device_set_timeout(device, rows[i].status == DEVICE_HUNG ? 500 : 20000);
        assert_int_equal(assert_ends_as(rows[i].status, rows[i].why).is_compiled,
                         rows[i].is_compiled);
        audit_device_set_timeout(device, 20000);
        assert_next_workload_runs();
    }
}

TEST(a_shader_is_not_blamed_for_the_damage_of_the_last)
{
    open_device(failing_command);
    plant(CRASHES_ON_THE_NEXT_MODULE);
    assert_example_holds();
    assert_next_workload_runs();
    assert_int_equal(audit_device_usage(device).children, 2);
}

TEST(a_child_that_gets_no_processor_does_not_hang)
{
    open_device(failing_command);
    audit_device_set_timeout(device, 700);
    plant(IS_HELD_UP_COMPILING);
    assert_example_holds();
}

TEST(opening_says_why_it_fails)
{
    struct failure why;

    assert_null(audit_device_open(command, 9, &why));
    assert_non_null(strstr(why.message, "cannot open device 9"));
    assert_null(audit_device_open((const char *[]){"/no/such/program", NULL}, 0, &why));
    assert_non_null(strstr(why.message, "cannot start /no/such/program"));
}

/* The last test, since an interrupt is never forgotten. */
TEST(an_interrupt_is_no_fault)
{
    open_device(command);
    os_catch_interrupts();
    raise(SIGINT);
    example_twice(&example, 1);
    assert_ends_as(DEVICE_INTERRUPTED, "interrupted");
    audit_device_close(device);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_stage_and_resource_works_without_a_validation_message),
        cmocka_unit_test(validation_messages_reach_the_parent),
        cmocka_unit_test(new_constants_make_a_new_pipeline_and_new_inputs_do_not),
        cmocka_unit_test(memory_does_not_grow_with_the_number_of_workloads),
        cmocka_unit_test(what_is_beyond_the_device_is_unsupported),
        cmocka_unit_test(it_names_what_the_device_lacks),
        cmocka_unit_test(the_next_workload_runs_after_each_failure),
        cmocka_unit_test(a_shader_is_not_blamed_for_the_damage_of_the_last),
        cmocka_unit_test(a_child_that_gets_no_processor_does_not_hang),
        cmocka_unit_test(opening_says_why_it_fails),
        cmocka_unit_test(an_interrupt_is_no_fault),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
