/* The log in the application's VK_EXT_debug_utils messengers. */
#include "base/text.h"
#include "tests/layer/attaching.h"
#include "tests/layer/reloading.h"

#include <stdio.h>
#include <string.h>

#define SEVERITY(name) VK_DEBUG_UTILS_MESSAGE_SEVERITY_##name##_BIT_EXT
#define ANY_SEVERITY (SEVERITY(VERBOSE) | SEVERITY(INFO) | SEVERITY(WARNING) | SEVERITY(ERROR))
#define GENERAL VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT
#define INSTANCE_FUNCTION(name) ((PFN_##name)vkGetInstanceProcAddr(runner.instance, #name))

/* What one messenger has got from the layer. */
struct inbox {
    VkDebugUtilsMessengerEXT handle;
    void (*react)(struct inbox *inbox);

    unsigned count;
    VkDebugUtilsMessageSeverityFlagsEXT severities;
    char last_id[32], lines[1 << 16];
};

static VKAPI_ATTR VkBool32 VKAPI_CALL receive(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                              VkDebugUtilsMessageTypeFlagsEXT types,
                                              const VkDebugUtilsMessengerCallbackDataEXT *message,
                                              void *data)
{
    struct inbox *inbox = data;
    const char *id = message->pMessageIdName;
    size_t used = strlen(inbox->lines);

    if (!id || !(text_after(id, "Shadermend") || text_after(id, "VK_SHADERMEND")))
        return VK_FALSE;
    assert_int_equal(types, GENERAL);
    inbox->count++;
    inbox->severities |= severity;
    snprintf(inbox->last_id, sizeof inbox->last_id, "%s", id);
    snprintf(inbox->lines + used, sizeof inbox->lines - used, "%s\n", message->pMessage);
    if (inbox->react)
        inbox->react(inbox);
    return VK_TRUE;
}

static VkDebugUtilsMessengerCreateInfoEXT info_for(struct inbox *inbox, VkFlags severities,
                                                   VkFlags types)
{
    return (VkDebugUtilsMessengerCreateInfoEXT){
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity = severities,
        .messageType = types,
        .pfnUserCallback = receive,
        .pUserData = inbox,
    };
}

static void start_listening(struct inbox *inbox, VkFlags severities, VkFlags types)
{
    VkDebugUtilsMessengerCreateInfoEXT info = info_for(inbox, severities, types);

    assert_int_equal(INSTANCE_FUNCTION(vkCreateDebugUtilsMessengerEXT)(runner.instance, &info, NULL,
                                                                       &inbox->handle),
                     VK_SUCCESS);
}

static void stop_listening(struct inbox *inbox)
{
    INSTANCE_FUNCTION(vkDestroyDebugUtilsMessengerEXT)(runner.instance, inbox->handle, NULL);
}

static void create_module(const VkShaderModuleCreateInfo *info, VkResult expected)
{
    VkShaderModule module;

    assert_int_equal(vkCreateShaderModule(runner.device, info, NULL, &module), expected);
    vkDestroyShaderModule(runner.device, module, NULL);
}

static void create_a_shader(struct inbox *inbox)
{
    (void)inbox;
    create_module(module_info(negate_comp), VK_SUCCESS);
}

TEST(the_chain_hears_of_the_creation_and_a_messenger_of_the_rest)
{
    struct inbox chained = {0}, created = {0};
    VkDebugUtilsMessengerCreateInfoEXT info = info_for(&chained, ANY_SEVERITY, GENERAL);

    set_variable("SHADERMEND_LOG", "debug");
    use_rules("{\"id\": \"r\", \"passes\": \"no-such-pass\"}");
    open_instance(&(struct runner_options){.instance_next = &info});
    assert_holds(chained.lines, "no-such-pass");
    assert_string_equal(chained.last_id, "Shadermend-warn");
    assert_int_equal(chained.severities, SEVERITY(WARNING));

    size_t before = strlen(log_text());
    start_listening(&created, ANY_SEVERITY, GENERAL);
    assert_true(runner_open_device(&runner));
    create_a_shader(NULL);
    stop_listening(&created);
    assert_string_equal(created.lines, log_text() + before);
    assert_int_equal(created.severities, SEVERITY(INFO) | SEVERITY(VERBOSE));
    assert_int_equal(chained.count, 1);
    close_runner();
}

TEST(the_logs_level_and_the_messengers_masks_apply)
{
    struct inbox all = {0}, warnings = {0}, validation = {0};

    set_variable("SHADERMEND_LOG", "info");
    open_on_recorder();
    start_listening(&all, ANY_SEVERITY, GENERAL);
    start_listening(&warnings, SEVERITY(WARNING), GENERAL);
    start_listening(&validation, ANY_SEVERITY, VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT);
    create_a_shader(NULL);
    stop_listening(&all);
    create_a_shader(NULL);
    stop_listening(&warnings);
    stop_listening(&validation);
    assert_int_equal(all.count, 1);
    assert_string_equal(all.last_id, "Shadermend-info");
    assert_int_equal(warnings.count + validation.count, 0);
}

TEST(a_callback_may_create_a_shader_or_destroy_its_messenger)
{
    struct inbox creating = {.react = create_a_shader}, leaving = {.react = stop_listening};

    set_variable("SHADERMEND_LOG", "info");
    open_on_recorder();
    start_listening(&creating, ANY_SEVERITY, GENERAL);
    start_listening(&leaving, ANY_SEVERITY, GENERAL);
    create_a_shader(NULL);
    create_a_shader(NULL);
    stop_listening(&creating);
    assert_mended(4);
    assert_int_equal(creating.count, 2);
    assert_int_equal(leaving.count, 1);
}

static void query_features(void *count, const VkDebugUtilsMessengerCallbackDataEXT *message)
{
    VkPhysicalDeviceFeatures features;

    if (strstr(message->pMessage, "no-such-rule")) {
        vkGetPhysicalDeviceFeatures(runner.physical_device, &features);
        ++*(unsigned *)count;
    }
}

/* The plan is made, and logged, under the lock that the query takes. */
TEST(a_callback_may_query_the_device_that_is_being_planned_for)
{
    unsigned count = 0;

    set_variable("SHADERMEND_SKIP", "no-such-rule");
    open_instance(&(struct runner_options){.on_message = query_features, .data = &count});
    close_runner();
    assert_int_equal(count, 1);
}

TEST(only_an_error_in_wgsl_is_an_error_and_it_comes_once_at_any_level)
{
    static const char *const levels[] = {"warn", "off"};

    for (size_t i = 0; i < COUNT_OF(levels); i++) {
        struct inbox inbox = {0};

        set_variable("SHADERMEND_LOG", levels[i]);
        open_for_wgsl(NULL);
        start_listening(&inbox, ANY_SEVERITY, GENERAL);
        create_module(attached_module("fn f() { nothing(); }"), VK_ERROR_INVALID_SHADER_NV);
        stop_listening(&inbox);
        close_runner();
        assert_int_equal(inbox.count, 1);
        assert_int_equal(inbox.severities, SEVERITY(ERROR));
        assert_string_equal(inbox.last_id, VK_SHADERMEND_WGSL_EXTENSION_NAME);
    }
}

TEST(an_error_that_the_program_survives_is_a_warning)
{
    struct inbox inbox = {0};

    open_on_recorder();
    start_listening(&inbox, ANY_SEVERITY, GENERAL);
    create_module(attached_module("fn f() {}"), VK_SUCCESS);
    stop_listening(&inbox);
    assert_string_equal(inbox.last_id, "Shadermend-error");
    assert_int_equal(inbox.severities, SEVERITY(WARNING));
}

/* A thread that only records never comes to a submit, which would deliver for it. */
TEST(what_a_reload_logs_arrives_while_a_command_buffer_begins)
{
    VkCommandPoolCreateInfo pool_info = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
    VkCommandBufferAllocateInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                        .commandBufferCount = 1};
    VkCommandBufferBeginInfo begin = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    struct inbox inbox = {0};
    VkCommandBuffer commands;

    open_on_recorder();
    start_listening(&inbox, SEVERITY(WARNING), GENERAL);
    assert_int_equal(vkCreateCommandPool(runner.device, &pool_info, NULL, &info.commandPool),
                     VK_SUCCESS);
    assert_int_equal(vkAllocateCommandBuffers(runner.device, &info, &commands), VK_SUCCESS);
    save_file("rules.json", "{");
    assert_int_equal(vkBeginCommandBuffer(commands, &begin), VK_SUCCESS);
    stop_listening(&inbox);
    vkDestroyCommandPool(runner.device, info.commandPool, NULL);
    assert_non_null(strstr(inbox.lines, "the program keeps the last good plan"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LAYER_TEST(the_chain_hears_of_the_creation_and_a_messenger_of_the_rest),
        LAYER_TEST(the_logs_level_and_the_messengers_masks_apply),
        LAYER_TEST(a_callback_may_create_a_shader_or_destroy_its_messenger),
        LAYER_TEST(a_callback_may_query_the_device_that_is_being_planned_for),
        LAYER_TEST(only_an_error_in_wgsl_is_an_error_and_it_comes_once_at_any_level),
        LAYER_TEST(an_error_that_the_program_survives_is_a_warning),
        LIVE_TEST(what_a_reload_logs_arrives_while_a_command_buffer_begins),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
