/* An ordinary Vulkan program, which knows nothing of the layer: it runs one shader and prints what
 * that wrote. */
#include "tests/support/support.h"
#include "vk/runner/runner.h"
#include "vk/vulkan.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "usage: run_spirv [OPTION VALUE]... SHADER.spv [WORD]...\n"
    "\n"
    "The shader reads the WORDs from set 0, binding 0, and writes to binding 1. A WORD with a\n"
    "point is a float. A word that the shader does not write reads 0xdeadbeef.\n"
    "\n"
    "  --outputs N        print N words (default 4)\n"
    "  --print FORMAT     hex (default), int or float\n"
    "  --groups N         dispatch N workgroups (default 1)\n"
    "  --vertex FILE      draw SHADER with this vertex shader to 2x2 RGBA32F pixels, and print\n"
    "                     the top right one\n"
    "  --application NAME, --engine NAME, --layer NAME\n"
    "  --setting KEY=VALUE\n"
    "                     a string for Shadermend, through VK_EXT_layer_settings\n"
    "  --extension NAME   enable an extension of the instance\n"
    "\n"
    "Exits 1 if a Vulkan call fails or a validation layer speaks.\n";

/* Not base/float_bits.h, which would bring libm into the build that must lack it. */
union word {
    uint32_t bits;
    float value;
};

enum { SETTING_LIMIT = 16 };

struct request {
    struct runner_options options;
    const char *shader, *vertex, *format;
    uint32_t *inputs, *outputs;
    uint32_t input_count, output_count, groups;
    char *settings[SETTING_LIMIT];
    uint32_t setting_count;
};

static uint32_t parse_word(const char *text)
{
    char *end;
    union word word;

    if (strchr(text, '.'))
        word.value = strtof(text, &end);
    else
        word.bits = (uint32_t)strtoll(text, &end, 0);
    if (end == text || *end)
        test_fail("'%s' is not a number", text);
    return word.bits;
}

static void parse_option(struct request *request, const char *name, char *value)
{
    if (strcmp(name, "--outputs") == 0)
        request->output_count = parse_word(value);
    else if (strcmp(name, "--print") == 0)
        request->format = value;
    else if (strcmp(name, "--groups") == 0)
        request->groups = parse_word(value);
    else if (strcmp(name, "--vertex") == 0)
        request->vertex = value;
    else if (strcmp(name, "--application") == 0)
        request->options.application = value;
    else if (strcmp(name, "--engine") == 0)
        request->options.engine = value;
    else if (strcmp(name, "--layer") == 0)
        request->options.layers[0] = value;
    else if (strcmp(name, "--extension") == 0)
        request->options.instance_extensions[0] = value;
    else if (strcmp(name, "--setting") == 0 && strchr(value, '=') &&
             request->setting_count < SETTING_LIMIT)
        request->settings[request->setting_count++] = value;
    else
        test_fail("unknown option %s\n%s", name, usage);
}

static uint32_t *new_words(struct arena *arena, uint32_t count, uint32_t value)
{
    uint32_t *words = arena_allocate(arena, count * sizeof *words);
    if (!words)
        test_fail("out of memory");
    for (uint32_t i = 0; i < count; i++)
        words[i] = value;
    return words;
}

static struct request parse_request(struct arena *arena, int count, char **arguments)
{
    struct request request = {.format = "hex", .output_count = 4};

    for (; count >= 2 && strncmp(arguments[0], "--", 2) == 0; count -= 2, arguments += 2)
        parse_option(&request, arguments[0], arguments[1]);
    if (count < 1 || arguments[0][0] == '-' || !request.output_count)
        test_fail("no shader or no output\n%s", usage);
    request.shader = arguments[0];
    request.input_count = MAX(count - 1, 1);
    request.inputs = new_words(arena, request.input_count, 0);
    for (int i = 1; i < count; i++)
        request.inputs[i - 1] = parse_word(arguments[i]);
    request.outputs = new_words(arena, request.output_count, 0xdeadbeef);
    return request;
}

static bool open_with_settings(struct runner *runner, struct request *request)
{
    VkLayerSettingEXT settings[SETTING_LIMIT];
    const char *values[SETTING_LIMIT];
    const VkLayerSettingsCreateInfoEXT all = {VK_STRUCTURE_TYPE_LAYER_SETTINGS_CREATE_INFO_EXT,
                                              NULL, request->setting_count, settings};
    struct runner_options options = request->options;

    for (uint32_t i = 0; i < request->setting_count; i++) {
        char *equals = strchr(request->settings[i], '=');

        *equals = '\0';
        values[i] = equals + 1;
        settings[i] = (VkLayerSettingEXT){TEST_LAYER, request->settings[i],
                                          VK_LAYER_SETTING_TYPE_STRING_EXT, 1, &values[i]};
    }
    options.instance_next = request->setting_count ? &all : NULL;
    return runner_open(runner, &options);
}

static struct runner_shader read_shader(struct arena *arena, const char *path,
                                        VkShaderStageFlagBits stage)
{
    struct os_file file = test_read_file(arena, path);
    return (struct runner_shader){.code = file.bytes, .size = file.size, .stage = stage};
}

static bool run(struct arena *arena, struct runner *runner, const struct request *request)
{
    const struct runner_binding bindings[] = {
        {.binding = 0, .bytes = request->inputs, .size = request->input_count * sizeof(uint32_t)},
        {.binding = 1, .bytes = request->outputs, .size = request->output_count * sizeof(uint32_t)},
    };
    struct runner_resources resources = {bindings, COUNT_OF(bindings)};

    if (!request->vertex) {
        struct runner_dispatch dispatch = {
            read_shader(arena, request->shader, VK_SHADER_STAGE_COMPUTE_BIT),
            resources,
            {request->groups}};
        return runner_dispatch(runner, &dispatch);
    }

    uint32_t pixels[4][4] = {{0}};
    struct runner_image image = {VK_FORMAT_R32G32B32A32_SFLOAT, 2, 2, .texels = pixels,
                                 .texel_size = sizeof pixels[0]};
    struct runner_draw draw = {
        {read_shader(arena, request->vertex, VK_SHADER_STAGE_VERTEX_BIT),
         read_shader(arena, request->shader, VK_SHADER_STAGE_FRAGMENT_BIT)},
        resources,
        {&image},
    };
    bool drawn = runner_draw(runner, &draw);
    memcpy(request->outputs, pixels[1], MIN(request->output_count, 4) * sizeof(uint32_t));
    return drawn;
}

static void print_outputs(const struct request *request)
{
    for (uint32_t i = 0; i < request->output_count; i++) {
        uint32_t word = request->outputs[i];
        if (strcmp(request->format, "float") == 0)
            printf("%.9g", (union word){word}.value);
        else if (strcmp(request->format, "int") == 0)
            printf("%" PRId32, (int32_t)word);
        else
            printf("0x%08" PRIx32, word);
        putchar(i + 1 < request->output_count ? ' ' : '\n');
    }
}

int main(int argc, char **argv)
{
    if (os_start_program(&argc, &argv))
        test_fail("cannot read the arguments");
    struct arena arena = {0};
    struct request request = parse_request(&arena, argc - 1, argv + 1);
    struct runner runner;

    if (!open_with_settings(&runner, &request) || !run(&arena, &runner, &request))
        test_fail("%s returned %d", runner.failed_step, runner.result);
    runner_close(&runner);
    print_outputs(&request);
    arena_free(&arena);
    return runner.validation_messages ? EXIT_FAILURE : EXIT_SUCCESS;
}
