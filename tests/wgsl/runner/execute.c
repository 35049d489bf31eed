/* Runs the cases of cases/execute/. Each is compiled for the offline target and, unless it enables
 * subgroups, for the oldest one with debug information. Both storage buffers have more words behind
 * their bound range, which must be neither read nor written. */
#include "tests/support/judge.h"
#include "tests/support/support.h"
#include "tests/wgsl/lower/compiled.h"
#include "tests/wgsl/runner/jobs.h"
#include "vk/runner/runner.h"

#include <string.h>

enum { WORD_LIMIT = 512, IMMEDIATE_SIZE = 128 };

#define UNTOUCHED UINT32_C(0xDEADBEEF)

struct words {
    uint32_t items[WORD_LIMIT], count;
};

/* `list` may be NULL. A null in it, like all that lies behind it, is UNTOUCHED. */
static struct words words_of(const cJSON *list)
{
    struct words words = {0};
    const cJSON *word;

    if (cJSON_GetArraySize(list) > WORD_LIMIT / 2)
        test_fail("too many words");
    for (uint32_t i = 0; i < WORD_LIMIT; i++)
        words.items[i] = UNTOUCHED;
    cJSON_ArrayForEach(word, list)
        words.items[words.count++] = cJSON_IsNull(word) ? UNTOUCHED : (uint32_t)word->valuedouble;
    return words;
}

static struct runner_shader shader_of(const struct compiled *compiled, uint32_t entry,
                                      VkShaderStageFlagBits stage)
{
    return (struct runner_shader){compiled->code.words, compiled->code.size, .stage = stage,
                                  .entry = compiled->output.entries[entry].name};
}

static bool run_stages(struct runner *runner, const cJSON *job, const struct compiled *compiled,
                       struct runner_resources resources)
{
    struct words groups = words_of(cJSON_GetObjectItem(job, "groups"));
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

static const char *execute(struct arena *arena, struct runner *runner, const cJSON *job,
                           const struct compiled *compiled)
{
    struct words input = words_of(cJSON_GetObjectItem(job, "input"));
    struct words expected = words_of(cJSON_GetObjectItem(job, "output")), output = words_of(NULL);
    const struct runner_binding bindings[] = {
        {0, 0, .bytes = input.items, sizeof input.items, .range = input.count * sizeof(uint32_t)},
        {0, 1, .bytes = output.items, sizeof output.items,
         .range = expected.count * sizeof(uint32_t)},
        {0, 2, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, input.items, sizeof input.items},
    };

    if (!expected.count)
        return "it expects nothing";
    if (!run_stages(
            runner, job, compiled,
            (struct runner_resources){bindings, COUNT_OF(bindings), input.items, IMMEDIATE_SIZE}))
        return test_format(arena, "%s gave %d", runner->failed_step, runner->result);
    for (uint32_t i = 0; i < WORD_LIMIT; i++) {
        if (output.items[i] != expected.items[i])
            return test_format(arena, "word %u is %#x, not %#x", i, output.items[i],
                               expected.items[i]);
    }
    return NULL;
}

/* NULL, or what went wrong. */
static const char *run_for(struct arena *arena, struct runner *runner, const cJSON *job,
                           struct compiled compiled, const char *environment)
{
    compiled.source = source_of(string_at(job, "source"));
    const char *failure = compile(&compiled);

    if (!failure)
        failure = judge_validate(arena, environment, "", compiled.code);
    if (!failure)
        failure = execute(arena, runner, job, &compiled);
    if (failure)
        failure = test_format(arena, "for %s, %s", environment, failure);
    runner_release(runner);
    job_free(&compiled.job);
    return failure;
}

static void run_job(const cJSON *job, void *runner)
{
    struct arena arena = {0};
    const char *failure =
        run_for(&arena, runner, job, (struct compiled){.target = ir_offline_target}, "vulkan1.1");

    if (!failure && !strstr(string_at(job, "source"), "enable subgroups"))
        failure = run_for(&arena, runner, job,
                          (struct compiled){.target = oldest_target(), .options.debug_info = true},
                          "vulkan1.0");
    answer_job(failure);
    arena_free(&arena);
}

int main(void)
{
    static struct runner runner;

    if (!runner_open(&runner, &(struct runner_options){0}))
        test_fail("%s gave %d", runner.failed_step, runner.result);
    for_each_job(run_job, &runner);
    runner_close(&runner);
    return 0;
}
