/* A program to bisect. It creates a module for each argument, SHADER.spv or SHADER.spv=WORD. It
 * runs those of the second form, and exits with 1 unless the first word that they write is WORD.
 * "--application NAME" may come first. */
#include "tests/support/support.h"
#include "vk/runner/runner.h"

#include <stdlib.h>
#include <string.h>

static bool writes(struct runner *runner, VkShaderModule module, uint32_t expected)
{
    uint32_t inputs[4] = {10, 11, 12, 13}, outputs[4] = {0};
    const struct runner_binding bindings[] = {
        {.binding = 0, .bytes = inputs, .size = sizeof inputs},
        {.binding = 1, .bytes = outputs, .size = sizeof outputs},
    };
    const struct runner_dispatch dispatch = {.shader.module = module, .resources = {bindings, 2}};

    return runner_dispatch(runner, &dispatch) && outputs[0] == expected;
}

static bool use_shader(struct runner *runner, char *argument)
{
    char *expected = strrchr(argument, '=');
    struct arena arena = {0};

    if (expected)
        *expected++ = '\0';
    struct os_file file = test_read_file(&arena, argument);
    VkShaderModule module =
        runner_create_stage(runner, &(struct runner_shader){file.bytes, file.size}).module;
    bool is_right = !expected || writes(runner, module, (uint32_t)strtoul(expected, NULL, 0));

    runner_release(runner);
    arena_free(&arena);
    return is_right;
}

int main(int argc, char **argv)
{
    static struct runner runner;
    bool is_named = argc > 2 && !strcmp(argv[1], "--application");
    const struct runner_options options = {.application = is_named ? argv[2] : "Sky [*] Game"};
    bool is_right = runner_open(&runner, &options);

    for (int i = is_named ? 3 : 1; is_right && i < argc; i++)
        is_right = use_shader(&runner, argv[i]);
    runner_close(&runner);
    return !is_right;
}
