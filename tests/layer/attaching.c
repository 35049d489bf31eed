#include "tests/layer/attaching.h"

#include <stdio.h>
#include <string.h>

const struct code stub = {shadermend_wgsl_stub, sizeof shadermend_wgsl_stub};

unsigned message_count;
char last_message[4096];

static void note_message(void *data, const VkDebugUtilsMessengerCallbackDataEXT *message)
{
    const char *name = message->pMessageIdName;

    (void)data;
    if (name && strcmp(name, VK_SHADERMEND_WGSL_EXTENSION_NAME) == 0) {
        message_count++;
        snprintf(last_message, sizeof last_message, "%s", message->pMessage);
    }
}

void open_wgsl_instance(const struct runner_options *options)
{
    struct runner_options with_wgsl = options ? *options : (struct runner_options){0};

    with_wgsl.on_message = note_message;
    message_count = 0;
    open_instance(&with_wgsl);

    const char **name = runner.options.device_extensions;
    for (; *name; name++) {
        if (!runner_has_extension(&runner, NULL, *name))
            skip();
    }
    *name = VK_SHADERMEND_WGSL_EXTENSION_NAME;
    assert_true(runner_has_extension(&runner, SHADERMEND_LAYER_NAME, *name));
}

void open_for_wgsl(const struct runner_options *options)
{
    open_wgsl_instance(options);
    assert_true(runner_open_device(&runner));
}

struct code padded(const char *source)
{
    /* The rest of the page is zeros. */
    size_t length = strlen(source);
    return (struct code){read_only(source, length), ROUND_UP(length, 4)};
}

const VkShaderWgslCreateInfoSHADERMEND *attached(const char *source, const void *next)
{
    return READ_ONLY(VkShaderWgslCreateInfoSHADERMEND,
                     VK_STRUCTURE_TYPE_SHADER_WGSL_CREATE_INFO_SHADERMEND, next, 0, source,
                     "test.wgsl");
}

const VkShaderModuleCreateInfo *attached_module(const char *source)
{
    return READ_ONLY(VkShaderModuleCreateInfo, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                     attached(source, NULL), 0, stub.size, stub.words);
}

struct runner_shader attached_shader(const char *source)
{
    return (struct runner_shader){stub.words, stub.size, attached(source, NULL)};
}

const VkSpecializationInfo *specialization(uint32_t id, const void *value)
{
    return READ_ONLY(VkSpecializationInfo, 1, READ_ONLY(VkSpecializationMapEntry, id, 0, 4), 4,
                     read_only(value, 4));
}

float result_of(struct runner_dispatch dispatch)
{
    float value = 2;

    dispatch.resources = (struct runner_resources){
        &(struct runner_binding){.bytes = &value, .size = sizeof value}, 1};
    if (!runner_dispatch(&runner, &dispatch))
        fail_msg("%s gave %d\n%s", runner.failed_step, runner.result, log_text());
    runner_release(&runner);
    return value;
}

void assert_holds(const char *text, const char *part)
{
    if (!strstr(text, part))
        fail_msg("no \"%s\" in:\n%s", part, text);
}
