/* The WebGPU conformance suite's compute shaders, given to the layer as WGSL and run.
 *
 *     wgsl_cts_execution [--sample N] [--offline] [PART-OF-A-NAME]
 *
 * A sample is about one case in N, chosen by the hash of its name. With --offline the driver gets
 * what `compile -g --keep-overrides all` makes, in place of what the layer does. */
#include "base/hash.h"
#include "tests/wgsl/lower/compiled.h"
#include "tests/wgsl/support/checked.h"
#include "tests/wgsl/support/execution_case.h"
#include "tests/wgsl/support/suite.h"
#include "vk/runner/runner.h"
#include "wgsl/tree.h"

#include <shadermend/wgsl.h>
#include <stdio.h>
#include <stdlib.h>

enum { OVERRIDE_LIMIT = 1024 };

struct run {
    struct runner runner;
    unsigned long sample;
    bool is_offline;
    unsigned other_subgroup_size;
};

static struct runner_resources read_buffers(struct arena *arena, const cJSON *test,
                                            struct runner_binding *bindings)
{
    struct runner_resources resources = {bindings};
    const cJSON *buffer;

    cJSON_ArrayForEach(buffer, cJSON_GetObjectItem(test, "buffers")) {
        struct os_file input = decode_base64(arena, string_at(buffer, "input"));
        const cJSON *range = cJSON_GetObjectItem(buffer, "range");

        bindings[resources.binding_count++] = (struct runner_binding){
            number_at(buffer, "group"),
            number_at(buffer, "binding"),
            strcmp(string_at(buffer, "type"), "uniform") ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER
                                                         : VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
            input.bytes,
            input.size,
            .offset = range ? (size_t)item_of(range, 0) : 0,
            .range = range ? (size_t)item_of(range, 1) : 0,
        };
    }
    return resources;
}

/* --- Checks --- */

static const char *apply_check(struct arena *arena, const cJSON *check, const char *buffer)
{
    const char *type = string_at(check, "type");
    uint32_t offset = number_at(check, "offset");
    const cJSON *intervals = cJSON_GetObjectItem(check, "any_of"), *interval;

    if (!strcmp(type, "bytes")) {
        struct os_file expected = decode_base64(arena, string_at(check, "equals"));

        for (size_t i = 0; i < expected.size; i++) {
            if (buffer[offset + i] != expected.bytes[i])
                return test_format(arena, "byte %zu is %u, not %u", offset + i,
                                   (uint8_t)buffer[offset + i], (uint8_t)expected.bytes[i]);
        }
        return NULL;
    }
    double value = read_number(buffer + offset, type);
    cJSON_ArrayForEach(interval, intervals) {
        if (item_of(interval, 0) <= value && value <= item_of(interval, 1))
            return NULL;
    }
    return test_format(arena, "the %s at byte %u is %.17g, not in [%.17g, %.17g]", type, offset,
                       value, item_of(intervals->child, 0), item_of(intervals->child, 1));
}

static const char *apply_checks(struct arena *arena, const cJSON *test,
                                const struct runner_resources *resources)
{
    const cJSON *check;

    cJSON_ArrayForEach(check, cJSON_GetObjectItem(test, "checks")) {
        const struct runner_binding *binding = resources->bindings;

        while (binding->set != number_at(check, "group") ||
               binding->binding != number_at(check, "binding"))
            binding++;
        const char *failure = apply_check(arena, check, binding->bytes);
        if (failure)
            return failure;
    }
    return NULL;
}

/* --- Running --- */

static uint32_t bits_of(enum wgsl_scalar scalar, double number)
{
    return wgsl_number_bits(scalar, wgsl_is_float(scalar)
                                        ? (union wgsl_part){.real = number}
                                        : (union wgsl_part){.integer = (int64_t)number});
}

struct specialization {
    VkSpecializationInfo info;
    VkSpecializationMapEntry entries[OVERRIDE_LIMIT];
    uint32_t words[OVERRIDE_LIMIT];
};

/* A case names its overrides, and Vulkan wants their ids and their bytes. */
static void specialize(struct arena *arena, const cJSON *test, struct specialization *s)
{
    const cJSON *constants = cJSON_GetObjectItem(test, "constants");
    const char *text = string_at(test, "source");
    struct checked checked;

    s->info = (VkSpecializationInfo){0, s->entries, sizeof s->words, s->words};
    if (!cJSON_GetArraySize(constants))
        return;
    check_source(&checked, &(struct wgsl_source){"case.wgsl", text, strlen(text)}, NULL);
    for (uint32_t i = 0; checked.module && i < checked.module->overrides.count; i++) {
        const struct wgsl_declaration *override = checked.module->overrides.items[i];
        const char *key = wgsl_attribute(override->attributes, WGSL_WORD_id)
                              ? test_format(arena, "%u", override->override_id)
                              : override->name->text;
        const cJSON *value = cJSON_GetObjectItemCaseSensitive(constants, key);
        uint32_t at = s->info.mapEntryCount;

        if (!value)
            continue;
        if (s->info.mapEntryCount++ == OVERRIDE_LIMIT)
            test_fail("a case has too many overrides");
        s->entries[at] = (VkSpecializationMapEntry){override->override_id, at * sizeof *s->words,
                                                    override->type->size};
        s->words[at] = bits_of(override->type->scalar, value->valuedouble);
    }
    job_free(&checked.job);
}

/* NULL, or the error. */
static const char *compile_offline(struct arena *arena, const cJSON *test,
                                   struct runner_shader *shader)
{
    struct compiled c = {source_of(string_at(test, "source")),
                         {shader->entry, .keeps = WGSL_KEEP_ALL},
                         ir_offline_target,
                         {.debug_info = true}};
    const char *error = compile(&c);

    if (error) {
        error = test_format(arena, "%s", error);
    } else {
        shader->code = test_copy(arena, c.code.words, c.code.size);
        shader->size = c.code.size;
        shader->module_next = NULL;
    }
    job_free(&c.job);
    return error;
}

static const char *execute(struct arena *arena, struct run *run, const cJSON *test)
{
    struct runner *runner = &run->runner;
    static struct specialization specialization;
    struct runner_binding bindings[RUNNER_BINDING_LIMIT];
    VkShaderWgslCreateInfoSHADERMEND wgsl = {VK_STRUCTURE_TYPE_SHADER_WGSL_CREATE_INFO_SHADERMEND,
                                             .pSource = string_at(test, "source")};
    struct runner_dispatch dispatch = {
        {shadermend_wgsl_stub, sizeof shadermend_wgsl_stub, &wgsl,
         .entry = string_at(test, "entry"), .specialization = &specialization.info},
        read_buffers(arena, test, bindings),
    };

    const char *error = run->is_offline ? compile_offline(arena, test, &dispatch.shader) : NULL;
    if (error)
        return error;
    specialize(arena, test, &specialization);
    for (int i = 0; i < 3; i++)
        dispatch.groups[i] = (uint32_t)item_of(cJSON_GetObjectItem(test, "workgroups"), i);
    if (!runner_dispatch(runner, &dispatch))
        return test_format(arena, "%s gave %d", runner->failed_step, runner->result);
    return apply_checks(arena, test, &dispatch.resources);
}

static void run_case(struct suite *suite, const cJSON *test, void *data)
{
    struct run *run = data;
    const char *name = string_at(test, "name");
    struct arena arena = {0};

    if (hash_bytes(name, strlen(name)) % run->sample)
        return;
    if (cJSON_HasObjectItem(test, "subgroup_size") &&
        number_at(test, "subgroup_size") != run->runner.properties11.subgroupSize) {
        run->other_subgroup_size++;
        return;
    }
    suite_record(suite, name, execute(&arena, run, test));
    runner_release(&run->runner);
    arena_free(&arena);
}

int main(int argc, char **argv)
{
    static struct run run = {.sample = 1};
    struct suite *suite = suite_open("cts-execution");

    if (argc > 2 && !strcmp(argv[1], "--sample")) {
        run.sample = MAX(strtoul(argv[2], NULL, 10), 1);
        argc -= 2;
        argv += 2;
    }
    if (argc > 1 && !strcmp(argv[1], "--offline")) {
        run.is_offline = true;
        argc--;
        argv++;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    if (!runner_open(&run.runner, &(struct runner_options){
                                      .layers = {SHADERMEND_LAYER_NAME},
                                      .device_extensions = {VK_SHADERMEND_WGSL_EXTENSION_NAME}}))
        test_fail("%s gave %d", run.runner.failed_step, run.runner.result);
    suite_for_each_case(suite, argc > 1 ? argv[1] : NULL, run_case, &run);
    runner_close(&run.runner);
    if (run.other_subgroup_size)
        printf("skipped %u cases that hold only for another subgroup size\n",
               run.other_subgroup_size);
    return suite_close(suite, run.sample == 1 && argc == 1 && !run.other_subgroup_size);
}
