/* The validation layer quotes the line of WGSL that reads past a binding, from a source that is
 * too long for one OpSource. */
#include "tests/support/support.h"
#include "tests/wgsl/lower/compiled.h"
#include "vk/runner/runner.h"

enum { COMMENT_LINES = 10000 };

#define FAULTY_LINE "    words[0] = words[60] + 1;"

static VKAPI_ATTR VkBool32 VKAPI_CALL receive(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                              VkDebugUtilsMessageTypeFlagsEXT types,
                                              const VkDebugUtilsMessengerCallbackDataEXT *message,
                                              void *log)
{
    (void)severity;
    (void)types;
    text_format(log, "%s\n", message->pMessage);
    return VK_FALSE;
}

static const char *long_source(struct arena *arena)
{
    struct text text = {.arena = arena};

    for (int i = 0; i < COMMENT_LINES; i++)
        text_format(&text, "// This comment is on line %d.\n", i + 1);
    text_format(&text, "@group(0) @binding(0) var<storage, read_write> words: array<u32, 64>;\n"
                       "@compute @workgroup_size(1) fn main() {\n" FAULTY_LINE "\n}\n");
    return text_string(&text);
}

int main(void)
{
    static const VkValidationFeatureEnableEXT on_gpu =
        VK_VALIDATION_FEATURE_ENABLE_GPU_ASSISTED_EXT;
    static const VkValidationFeaturesEXT features = {VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                                     NULL, 1, &on_gpu};
    static struct runner runner;
    static uint32_t words[64];
    struct arena arena = {0};
    struct text log = {.arena = &arena};
    struct compiled c = {
        source_of(long_source(&arena)), .target = ir_offline_target, {.debug_info = true}};
    const VkDebugUtilsMessengerCreateInfoEXT info = {
        VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
        .pfnUserCallback = receive,
        .pUserData = &log,
    };
    VkDebugUtilsMessengerEXT messenger;

    if (compile(&c))
        test_fail("%s", c.job.failure.message);
    if (!runner_open(&runner, &(struct runner_options){.layers = {TEST_VALIDATION_LAYER},
                                                       .instance_next = &features}))
        test_fail("%s gave %d", runner.failed_step, runner.result);
    ((PFN_vkCreateDebugUtilsMessengerEXT)vkGetInstanceProcAddr(
        runner.instance, "vkCreateDebugUtilsMessengerEXT"))(runner.instance, &info, NULL,
                                                            &messenger);
    runner_dispatch(&runner,
                    &(struct runner_dispatch){
                        {c.code.words, c.code.size},
                        {&(struct runner_binding){.bytes = words, sizeof words, .range = 16}, 1},
                    });
    ((PFN_vkDestroyDebugUtilsMessengerEXT)vkGetInstanceProcAddr(
        runner.instance, "vkDestroyDebugUtilsMessengerEXT"))(runner.instance, messenger, NULL);
    runner_close(&runner);

    const char *said = text_string(&log);
    if (!strstr(said, FAULTY_LINE) ||
        !strstr(said, test_format(&arena, "test.wgsl:%d", COMMENT_LINES + 3)))
        test_fail("the validation layer does not quote the line:\n%s", said);
    job_free(&c.job);
    arena_free(&arena);
    return 0;
}
