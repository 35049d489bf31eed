#include "cli/commands/probe/faults.h"

#include "audit/device/spirv_support.h"
#include "base/float_bits.h"
#include "base/os.h"
#include "cli/common/layer_files.h"
#include "cli/frame/command.h"
#include "config/settings.h"
#include "ir/raw.h"
#include "vk/runner/runner.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define WORDS(...)                                                                                 \
    {                                                                                              \
        (const uint32_t[]){__VA_ARGS__}, COUNT_OF(((const uint32_t[]){__VA_ARGS__}))               \
    }

const struct reproducer faults[] = {
#include "cli/commands/probe/faults.inc"
};
const size_t fault_count = COUNT_OF(faults);

#define UNWRITTEN UINT32_C(0xdeadbeef)

const struct reproducer *fault_named(const char *name)
{
    for (size_t i = 0; i < fault_count; i++) {
        if (text_equal_ignoring_case(faults[i].name, name))
            return &faults[i];
    }
    return NULL;
}

const char *fault_words_text(struct arena *arena, const struct reproducer *fault,
                             const uint32_t *words)
{
    struct text text = {.arena = arena};

    for (size_t i = 0; i < fault->expected.count; i++) {
        text_format(&text, "%s", i ? " " : "");
        if (words[i] == UNWRITTEN)
            text_format(&text, "unwritten");
        else if (fault->gives_floats)
            text_format(&text, "%g", float_from_bits(words[i], 32));
        else
            text_format(&text, "%" PRId32, (int32_t)words[i]);
    }
    return cli_string(&text);
}

/* What the device lacks for the shader, or NULL. */
static const char *lacking(const struct runner *runner, const struct reproducer *fault)
{
    struct spirv_support support = spirv_support_of(runner);
    struct workload_code code = {fault->code.items,
                                 (uint32_t)(fault->code.count * sizeof(uint32_t))};

    if (runner_version(runner) < VK_API_VERSION_1_1)
        return "Vulkan 1.1";
    if (runner_version(runner) < VK_API_VERSION_1_2 &&
        ir_raw_version(code.words, code.size) > IR_VERSION(1, 3))
        return "Vulkan 1.2";

    /* No capability stands for this feature. */
    if (ir_raw_has_capability(code.words, code.size, SpvCapabilityFloat16) &&
        ir_raw_has_capability(code.words, code.size, SpvCapabilityGroupNonUniform) &&
        !runner->features.v12.shaderSubgroupExtendedTypes)
        return "shaderSubgroupExtendedTypes";
    return spirv_support_lacks(&support, code);
}

static bool dispatch(struct arena *arena, struct runner *runner, const struct reproducer *fault,
                     uint32_t *output)
{
    size_t input_size = fault->input.count * sizeof(uint32_t);
    void *input = memcpy(cli_allocate(arena, input_size, 1), fault->input.items, input_size);
    const struct runner_binding bindings[] = {
        {.binding = 0, .bytes = input, .size = input_size},
        {.binding = 1, .bytes = output, .size = fault->expected.count * sizeof *output},
    };
    struct runner_dispatch work = {{fault->code.items, fault->code.count * sizeof(uint32_t)},
                                   {bindings, COUNT_OF(bindings)}};

    for (size_t i = 0; i < fault->expected.count; i++)
        output[i] = UNWRITTEN;
    fputs(FAULT_STARTED_LINE, stderr);
    return runner_dispatch(runner, &work);
}

/* The loader skips an implicit layer that fails to load, and every cure would then seem useless. */
static bool lacks_layer(struct arena *arena, const struct runner *runner)
{
    const char *enable = os_variable("SHADERMEND");

    return enable && !strcmp(enable, "1") && !settings_layer_is_disabled() &&
           !layer_is_active(arena, runner->physical_device);
}

/* Whether the call that failed was compiling or running the shader, and not making a buffer, say.
 */
static bool failed_on_shader(const struct runner *runner)
{
    return runner->result == VK_ERROR_DEVICE_LOST || runner->result == VK_TIMEOUT ||
           !strcmp(runner->failed_step, "vkCreateShaderModule") ||
           !strcmp(runner->failed_step, "vkCreateComputePipelines");
}

static enum fault_result run_on(struct arena *arena, struct runner *runner,
                                const struct reproducer *fault, const char **observed)
{
    uint32_t *output = cli_allocate(arena, fault->expected.count, sizeof *output);
    const char *lacked = lacking(runner, fault);

    if (lacks_layer(arena, runner)) {
        *observed =
            "the loader did not load the layer; 'shadermend run -- shadermend doctor' says why";
        return FAULT_ERROR;
    }
    if (lacked) {
        *observed = cli_format(arena, "the device lacks %s", lacked);
        return FAULT_UNTESTED;
    }
    if (!dispatch(arena, runner, fault, output))
        return failed_on_shader(runner) ? FAULT_WRONG : FAULT_ERROR;
    *observed = fault_words_text(arena, fault, output);
    return memcmp(output, fault->expected.items, fault->expected.count * sizeof *output)
               ? FAULT_WRONG
               : FAULT_RIGHT;
}

enum fault_result fault_reproduce(struct arena *arena, const struct reproducer *fault,
                                  uint32_t device_index, const char **observed)
{
    struct runner_options options = {.application = "shadermend", .device_index = device_index};
    struct runner runner;
    enum fault_result result =
        runner_open(&runner, &options) ? run_on(arena, &runner, fault, observed) : FAULT_ERROR;

    if (runner.result)
        *observed = cli_format(arena, "%s returned %d", runner.failed_step, runner.result);
    runner_close(&runner);
    return result;
}
