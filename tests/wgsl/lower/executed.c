/* wgsl_executed FOLDER [PART-OF-A-NAME]: runs each WGSL file and compares what it wrote with its
 * own comments. It is compiled for the offline target and, unless it enables subgroups, for the
 * oldest one.
 *
 *     // in: WORD...      binding 0 (storage), binding 2 (uniform) and the immediate data
 *     // out: WORD...     binding 1 (storage) afterwards; `_` is a word that was left alone
 *     // groups: X Y Z
 *
 * Lines of one kind add up, and a WORD with a point is a float. Each storage buffer has more words
 * behind its bound range, which must be neither read nor written. With two entry points, the first
 * is a vertex shader and the second a fragment shader, and they are drawn to 2x2 pixels. */
#include "base/float_bits.h"
#include "tests/support/judge.h"
#include "tests/support/support.h"
#include "tests/wgsl/lower/compiled.h"
#include "vk/runner/runner.h"

#include <stdio.h>
#include <stdlib.h>

enum { WORD_LIMIT = 512, IMMEDIATE_SIZE = 128 };

#define UNTOUCHED UINT32_C(0xDEADBEEF)

struct words {
    uint32_t items[WORD_LIMIT], count;
};

static const char *read_word(const char *text, struct words *words)
{
    size_t length = strcspn(text, " \n");

    if (words->count == WORD_LIMIT / 2)
        test_fail("too many words");
    if (memchr(text, '.', length))
        words->items[words->count] = (uint32_t)float_to_bits(strtod(text, NULL), 32);
    else if (*text != '_')
        words->items[words->count] = (uint32_t)strtoll(text, NULL, 0);
    words->count++;
    return text + length;
}

static struct words read_words(const char *text, const char *key)
{
    struct words words = {0};

    for (uint32_t i = 0; i < WORD_LIMIT; i++)
        words.items[i] = UNTOUCHED;
    while ((text = strstr(text, key))) {
        for (text += strlen(key); *text == ' ';)
            text = read_word(text + strspn(text, " "), &words);
    }
    return words;
}

static struct runner_shader shader_of(const struct compiled *compiled, uint32_t entry,
                                      VkShaderStageFlagBits stage)
{
    return (struct runner_shader){compiled->code.words, compiled->code.size, .stage = stage,
                                  .entry = compiled->output.entries[entry].name};
}

static bool run_stages(struct runner *runner, const struct compiled *compiled,
                       struct runner_resources resources)
{
    struct words groups = read_words(compiled->source.text, "// groups:");
    struct runner_dispatch dispatch = {shader_of(compiled, 0, VK_SHADER_STAGE_COMPUTE_BIT),
                                       resources};

    if (compiled->output.entry_count == 1) {
        memcpy(dispatch.groups, groups.items, MIN(groups.count, 3) * sizeof *groups.items);
        return runner_dispatch(runner, &dispatch);
    }
    struct runner_image color = {VK_FORMAT_R32G32B32A32_SFLOAT, 2, 2};
    return runner_draw(runner, &(struct runner_draw){
                                   {shader_of(compiled, 0, VK_SHADER_STAGE_VERTEX_BIT),
                                    shader_of(compiled, 1, VK_SHADER_STAGE_FRAGMENT_BIT)},
                                   resources,
                                   {&color},
                               });
}

static const char *execute(struct arena *arena, struct runner *runner,
                           const struct compiled *compiled)
{
    struct words input = read_words(compiled->source.text, "// in:");
    struct words expected = read_words(compiled->source.text, "// out:"),
                 output = read_words("", " ");
    const struct runner_binding bindings[] = {
        {0, 0, .bytes = input.items, sizeof input.items, .range = input.count * sizeof(uint32_t)},
        {0, 1, .bytes = output.items, sizeof output.items,
         .range = expected.count * sizeof(uint32_t)},
        {0, 2, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, input.items, sizeof input.items},
    };

    if (!expected.count)
        return "it expects nothing";
    if (!run_stages(
            runner, compiled,
            (struct runner_resources){bindings, COUNT_OF(bindings), input.items, IMMEDIATE_SIZE}))
        return test_format(arena, "%s gave %d", runner->failed_step, runner->result);
    for (uint32_t i = 0; i < WORD_LIMIT; i++) {
        if (output.items[i] != expected.items[i])
            return test_format(arena, "word %u is %#x, not %#x", i, output.items[i],
                               expected.items[i]);
    }
    return NULL;
}

static bool passes(struct runner *runner, struct compiled compiled, const char *environment)
{
    struct arena *arena = &compiled.job.arena;
    const char *failure = compile(&compiled);

    if (!failure)
        failure = judge_validate(arena, environment, "", compiled.code);
    if (!failure)
        failure = execute(arena, runner, &compiled);
    if (failure)
        printf("FAILED %s for %s\n    %s\n", compiled.source.path, environment, failure);
    runner_release(runner);
    job_free(&compiled.job);
    return !failure;
}

int main(int argc, char **argv)
{
    static struct runner runner;
    struct arena arena = {0};
    struct os_listing files;
    unsigned passed = 0, total = 0;

    if (argc < 2 || os_list_folder(&arena, argv[1], &files))
        test_fail("usage: wgsl_executed FOLDER [PART-OF-A-NAME]");
    if (!runner_open(&runner, &(struct runner_options){0}))
        test_fail("%s gave %d", runner.failed_step, runner.result);
    for (size_t i = 0; i < files.count; i++) {
        if (argc > 2 && !strstr(files.names[i], argv[2]))
            continue;
        struct os_file file =
            test_read_file(&arena, test_format(&arena, "%s/%s", argv[1], files.names[i]));
        struct wgsl_source source = {files.names[i], file.bytes, file.size};

        total++;
        passed +=
            passes(&runner, (struct compiled){source, .target = ir_offline_target}, "vulkan1.1") &&
            (strstr(file.bytes, "enable subgroups") ||
             passes(&runner, (struct compiled){source, .target = oldest_target()}, "vulkan1.0"));
    }
    runner_close(&runner);
    arena_free(&arena);
    printf("%u of %u\n", passed, total);
    return total && passed == total ? EXIT_SUCCESS : EXIT_FAILURE;
}
