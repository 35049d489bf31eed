/* A module with its overrides kept is valid, and computes under each specialization what the one
 * with those values baked does. A case's first word is also checked against a value worked out from
 * its source. */
#include "tests/support/judge.h"
#include "tests/support/support.h"
#include "tests/wgsl/lower/compiled.h"
#include "vk/runner/runner.h"

#include <stdio.h>

enum { WORDS = 128, MOST_VALUES = 4, MOST_RUNS = 5 };

#define OUT "@group(0) @binding(0) var<storage, read_write> out: array<u32>;"
#define MAIN "@compute @workgroup_size(1) fn main()"
#define INDEX "@builtin(local_invocation_index) i: u32"

struct run {
    uint32_t first_word;
    uint32_t count;
    struct {
        uint32_t id, bits;
        bool is_half;
    } values[MOST_VALUES];
};

static const struct example {
    const char *name, *source;
    struct run runs[MOST_RUNS]; /* up to a first word of 0 */
    const char *warning;        /* without maintenance4; then the runs need that feature */
} examples[] = {
    {"bodies",
     OUT
     "override n = 7; override u = 3u; override f = 1.5; override on = true;" MAIN "{"
     "var x = 100; let table = array(10u, 20u, 30u, 40u); var v = vec4u(1, 2, 3, 4);"
     "out[0] = u32(x / n); out[1] = u32(-x % n); out[2] = (5u << u) + table[u] + v[u];"
     "out[3] = u32(f * 4); out[4] = select(1u, 2u, on && x > n); out[5] = u32(clamp(x, 0, n + 50));"
     "switch n { case 7 { out[6] = 1; } default { out[6] = 2; } }"
     "for (var i = 0u; i < u; i++) { out[8 + i] = table[i]; } _ = n; }",
     {{14}, {25, 4, {{0, 4}, {1, 1}, {2, 0x40200000}, {3, 0}}}, {-33u, 1, {{0, -3u}}}}},
    {"derived",
     "enable f16;" OUT
     "override a = 2; override b = a * 3; override f = f32(b) / 2; override big = f > 4;"
     "override h = f16(f) + 1; override again = big;" MAIN "{"
     "out[0] = u32(b) + 100 * u32(f) + 10000 * u32(again) + 100000 * u32(h); }",
     {{400306},
      {710612, 1, {{0, 4}}},
      {400306, 2, {{0, 4}, {1, 6}}},
      {210006, 3, {{2, 0}, {3, 1}, {4, 0x4000, true}}},
      {700612, 2, {{0, 4}, {3, 0}}}}},
    {"private",
     OUT "override n = 2u; override k = 1; struct S { a: array<u32, 2>, v: vec2f }"
         "var<private> s = S(array(n, n * n), vec2(f32(n)));"
         "var<private> picked = array(n, 8u, 9u)[k] / n;"
         "fn bump() { s.a[0]++; }"
         "@compute @workgroup_size(1) fn other() { out[0] = picked; }" MAIN
         "{ bump(); out[0] = s.a[0] + s.a[1] + u32(s.v.y); out[1] = picked; }",
     {{9}, {36, 2, {{0, 5}, {1, 0}}}}},
    {"workgroups",
     OUT
     "override x = 4; override y = x / 2; override n = x * y + 3;"
     "var<workgroup> count: atomic<u32>; var<workgroup> cells: array<array<u32, 2>, n>;"
     "var<workgroup> few: array<u32, y + 1>;"
     "fn last(p: ptr<workgroup, array<array<u32, 2>, n>>, i: u32) -> u32 { return p[i][1]; }"
     "@compute @workgroup_size(x, y) fn main(" INDEX ", @builtin(global_invocation_index) g: u32,"
     "@builtin(local_invocation_id) id: vec3u) {"
     "atomicAdd(&count, 1); out[1 + g] = cells[i + 3][0] + few[id.y] + id.x; workgroupBarrier();"
     "if i == 0 { cells[n - 1][1] = 1000; out[0] = atomicLoad(&count) + last(&cells, 999);"
     "cells[3][0] = 5; few[0] = 6; } }",
     {{1008}, {1032, 1, {{0, 8}}}, {1009, 3, {{0, 3}, {1, 3}, {2, 70}}}}},
    {"operators",
     OUT "override a = 5; override u = 6u; override on = true; override off = !on;"
         "@compute @workgroup_size(clamp(abs(-a), 2, 9) % 7 + i32(on) + (a >> 1) - min(a, -1) / a,"
         "bitcast<i32>(max(u >> 1, 2) & select(1u, 3u, on && (off || bool(u ^ 1)))),"
         "i32(clamp(~u % u, 1, 2))) fn main(" INDEX ") {"
         "atomicAdd(&count, 1); workgroupBarrier(); out[0] = atomicLoad(&count); }"
         "var<workgroup> count: atomic<u32>;",
     {{48}, {18, 2, {{0, 12}, {1, 2}}}, {8, 2, {{0, 3}, {2, 0}}}}},
    {"skipped",
     OUT "override on = false; override zero = 0.0; override ok = on && 4 / i32(zero) > 1;"
         "var<workgroup> a: array<u32, 1 + u32(zero)>; var<private> off = !on || 1 << (u32(zero) + "
         "40) > 0;" MAIN "{ out[0] = 1 + a[0] + u32(ok) + 2 * u32(off) + u32(on && out[1] == 0 && "
         "4 / i32(zero) > 1); }",
     {{3}},
     "'zero' is baked at its default: a size depends"},
    {"buffer",
     OUT "override size = 16u; var<workgroup> bytes: buffer<size>;" MAIN "{"
         "let words = bufferView<array<u32>>(&bytes, 0); words[99] = 100;"
         "out[0] = bufferLength(&bytes) + words[size / 4 - 1] + words[0]; }",
     {{116}, {164, 1, {{0, 64}}}}},
    {"required",
     OUT "override n: u32; override twice = 2 * n; var<workgroup> a: array<u32, n>;"
         "@compute @workgroup_size(twice) fn main(" INDEX ") {"
         "if i == twice - 1 { a[i] = i; out[0] = a[n - 1]; } }",
     {{5, 1, {{0, 3}}}, {1, 1, {{0, 1}}}}},
    {"two sizes",
     OUT "override x = 2; @compute @workgroup_size(5) fn other() {}"
         "@compute @workgroup_size(x) fn main(" INDEX ") { out[i] = u32(x); }",
     {{2}, {6, 1, {{0, 6}}}},
     "'x' is baked at its default: the entry points differ"},
    {"float size",
     OUT "override base = 4.0; override scale = base * 2; override n = 1u;"
         "var<workgroup> a: array<u32, u32(scale) + n>;" MAIN
         "{ a[u32(scale) + n - 1] = n + u32(base); let far = 99; out[0] = a[far]; }",
     {{5}, {9, 1, {{2, 5}}}},
     "'base' is baked at its default: a size depends"},
};

static struct runner runner;

static void build(struct compiled *c, const char *environment)
{
    struct arena arena = {0};
    const char *complaint = compile(c);

    if (!complaint)
        complaint = judge_validate(&arena, environment, "", c->code);
    if (complaint)
        test_fail("for %s: %s", environment, complaint);
    arena_free(&arena);
}

static void dispatch(struct code code, const VkSpecializationInfo *info, uint32_t words[WORDS])
{
    memset(words, 0, WORDS * sizeof *words);
    if (!runner_dispatch(&runner,
                         &(struct runner_dispatch){
                             {code.words, code.size, .specialization = info},
                             {&(struct runner_binding){.bytes = words, WORDS * sizeof *words}, 1}}))
        test_fail("%s gave %d", runner.failed_step, runner.result);
    runner_release(&runner);
}

static void compare(const struct compiled *kept, const struct run *run)
{
    VkSpecializationMapEntry entries[MOST_VALUES];
    struct wgsl_override_value values[MOST_VALUES];
    uint32_t data[MOST_VALUES] = {0}, specialized[WORDS], expected[WORDS];
    struct compiled baked = {kept->source, {"main", values, run->count}, ir_offline_target};

    for (uint32_t i = 0; i < run->count; i++) {
        size_t size = run->values[i].is_half ? 2 : 4;

        data[i] = run->values[i].bits;
        entries[i] = (VkSpecializationMapEntry){run->values[i].id, i * sizeof *data, size};
        values[i] = (struct wgsl_override_value){NULL, run->values[i].id, &data[i], size};
    }
    build(&baked, "vulkan1.1");
    dispatch(baked.code, NULL, expected);
    dispatch(kept->code, &(VkSpecializationInfo){run->count, entries, sizeof data, data},
             specialized);
    if (specialized[0] != run->first_word)
        test_fail("the first word is %u, not %u", specialized[0], run->first_word);
    for (uint32_t i = 0; i < WORDS; i++) {
        if (specialized[i] != expected[i])
            test_fail("word %u is %u, but %u when baked", i, specialized[i], expected[i]);
    }
    job_free(&baked.job);
}

static void check(const struct example *example, struct ir_target target, const char *environment)
{
    struct compiled kept = {source_of(example->source),
                            {.keeps = WGSL_KEEP_ALL},
                            target,
                            {.debug_info = target.version != ir_offline_target.version}};
    bool has_size_id = ir_target_has(&target, IR_FEATURE_MAINTENANCE_4);

    printf("%s, for %s\n", example->name, environment);
    build(&kept, environment);
    const char *said = kept.diagnostics.first ? kept.diagnostics.first->message : NULL;
    if (!has_size_id &&
        (example->warning ? !said || !strstr(said, example->warning) : said != NULL))
        test_fail("the warning is: %s", said ? said : "none");
    for (size_t i = 0; i < MOST_RUNS && example->runs[i].first_word; i++) {
        if (has_size_id == (example->warning != NULL))
            compare(&kept, &example->runs[i]);
    }
    job_free(&kept.job);
}

/* A workgroup's size must not disturb the module's other stages. */
static void draw_beside_compute(void)
{
    static const char source[] =
        OUT "override n = 2u; @compute @workgroup_size(n) fn main() {}"
            "@vertex fn corner(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {"
            "return vec4f(f32(i & 1) * 4 - 1, f32(i & 2) * 2 - 1, 0, 1); }"
            "@fragment fn shade() { out[0] = n; }";
    struct compiled c = {source_of(source), {.keeps = WGSL_KEEP_ALL}, ir_offline_target};
    uint32_t value = 7, word = 0;
    VkSpecializationInfo info = {1, &(VkSpecializationMapEntry){0, 0, sizeof value}, sizeof value,
                                 &value};

    build(&c, "vulkan1.1");
    if (!runner_draw(&runner, &(struct runner_draw){
                                  {{c.code.words, c.code.size, .stage = VK_SHADER_STAGE_VERTEX_BIT,
                                    "corner"},
                                   {c.code.words, c.code.size,
                                    .stage = VK_SHADER_STAGE_FRAGMENT_BIT, "shade", &info}},
                                  {&(struct runner_binding){.bytes = &word, sizeof word}, 1}}))
        test_fail("%s gave %d", runner.failed_step, runner.result);
    if (word != value)
        test_fail("the fragment shader wrote %u, not %u", word, value);
    runner_release(&runner);
    job_free(&c.job);
}

int main(void)
{
    struct ir_target newest = ir_offline_target;

    newest.version = IR_VERSION(1, 6);
    newest.features |= 1u << IR_FEATURE_MAINTENANCE_4;
    setvbuf(stdout, NULL, _IOLBF, 0);
    if (!runner_open(&runner, &(struct runner_options){.layers = {TEST_VALIDATION_LAYER}}))
        test_fail("%s gave %d", runner.failed_step, runner.result);
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        check(&examples[i], ir_offline_target, "vulkan1.1");
        check(&examples[i], oldest_target(), "vulkan1.0");
        check(&examples[i], newest, "vulkan1.3");
    }
    draw_beside_compute();
    runner_close(&runner);
    return runner.validation_messages != 0;
}
