/* Hands the driver one shader, then dies as a game does when its driver crashes: nothing is
 * destroyed or flushed. */
#include "tests/support/support.h"
#include "vk/runner/runner.h"

#include <signal.h>

int main(int argc, char **argv)
{
    static struct runner runner;
    struct arena arena = {0};
    VkShaderModule module;

    if (argc != 2 || !runner_open(&runner, &(struct runner_options){0}))
        test_fail("usage: mend_and_crash SHADER.spv, on a Vulkan device");

    struct os_file file = test_read_file(&arena, argv[1]);
    VkShaderModuleCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
        .codeSize = file.size,
        .pCode = (const uint32_t *)file.bytes,
    };
    vkCreateShaderModule(runner.device, &info, NULL, &module);
    return raise(SIGKILL);
}
