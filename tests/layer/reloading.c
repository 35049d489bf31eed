#include "tests/layer/reloading.h"

#include "base/hash.h"
#include "logging/record_folder.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <link.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static atomic_uint seconds_passed;

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
EXPORTED int clock_gettime(clockid_t clock, struct timespec *time)
{
    struct dl_find_object caller;
    long result = syscall(SYS_clock_gettime, clock, time);

    if (_dl_find_object(__builtin_return_address(0), &caller) == 0 &&
        strstr(caller.dlfo_link_map->l_name, "libVkLayer_shadermend"))
        time->tv_sec += seconds_passed;
    return (int)result;
}

void let_a_second_pass(void)
{
    seconds_passed++;
}

void save_file(const char *name, const char *text)
{
    char path[4096];

    snprintf(path, sizeof path, "%s/%s", os_variable("HOME"), name);
    assert_int_equal(text ? os_write_file(path, text, strlen(text)) : os_remove(path), 0);
    let_a_second_pass();
}

void save_rules(const char *rules)
{
    char text[1024];

    snprintf(text, sizeof text, "{\"format\": 1, \"rules\": [%s]}", rules);
    save_file("rules.json", text);
}

void save_adding_rule(const char *stage, unsigned addend)
{
    char rule[512];

    snprintf(
        rule, sizeof rule,
        "{\"id\": \"adding\", \"match\": {\"stage\": [\"%s\"]}, \"polyfills\": {\"instruction\":"
        "\"OpFNegate\", \"wgsl\": \"fn polyfill(x: T) -> T { return x + %u; }\"}}",
        stage ? stage : "vertex\", \"fragment\", \"compute", addend);
    save_rules(rule);
}

const char *replacement_of(struct code shader, const char *ending)
{
    static char name[64];

    snprintf(name, sizeof name, "replace/%016" PRIx64 "%s", hash_bytes(shader.words, shader.size),
             ending);
    return name;
}

void save_adding_replacement(unsigned addend)
{
    char text[256];

    snprintf(text, sizeof text,
             "@group(0) @binding(0) var<storage, read_write> value: f32;\n"
             "@compute @workgroup_size(1) fn main() { value += %u; }\n",
             addend);
    save_file(replacement_of(negate_comp, ".wgsl"), text);
}

int reloading_set_up(void **state)
{
    int result = fixture_set_up(state);
    struct arena arena = {0};
    struct os_listing left;

    os_make_folder(in_home("replace"));
    os_list_folder(&arena, in_home("replace"), &left);
    for (size_t i = 0; i < left.count; i++)
        os_remove(in_home(test_format(&arena, "replace/%s", left.names[i])));
    arena_free(&arena);

    use_empty_plan();
    use_rules("");
    set_variable("SHADERMEND_REPLACE", in_home("replace"));
    set_variable("SHADERMEND_LIVE", "1");
    return result;
}

static struct runner_dispatch negation(const struct runner_binding *value)
{
    return (struct runner_dispatch){{negate_comp.words, negate_comp.size}, {value, 1}};
}

struct runner_pipeline make_negating_pipeline(struct runner *on)
{
    struct runner_binding value = {.size = sizeof(float)};
    struct runner_dispatch dispatch = negation(&value);
    struct runner_pipeline pipeline = runner_create_compute_pipeline(on, &dispatch);

    runner_keep(on);
    return pipeline;
}

float run_negating_pipeline(struct runner *on, const struct runner_pipeline *pipeline)
{
    float value = 1;
    struct runner_binding binding = {.bytes = &value, .size = sizeof value};
    struct runner_dispatch dispatch = negation(&binding);

    runner_begin(on);
    runner_record_dispatch(on, &dispatch, pipeline);
    runner_finish(on);
    runner_release_unkept(on);
    return value;
}

const struct record_head *last_record(struct arena *arena)
{
    return record_folder_read(
        arena, test_format(arena, "%s/" RECORD_PATH, os_user_folder(arena, OS_USER_STATE)));
}
