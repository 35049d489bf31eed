/* What the lowering takes from its target and its options, and what it tells the layer. */
#include "ir/decorations.h"
#include "ir/preamble.h"
#include "tests/unit.h"
#include "tests/wgsl/lower/compiled.h"

#define COMPUTE "@compute @workgroup_size(1) fn main"
#define FRAGMENT "@fragment fn main"
#define VERTEX "@vertex fn main() -> @builtin(position) vec4f { return vec4f(1); }"
#define BOUND "@group(0) @binding(0) var"
#define SUBGROUPS(call) "enable subgroups;\n" COMPUTE "() { _ = " call "; }"
#define SIZED                                                                                      \
    "enable subgroups, subgroup_size_control;\n"                                                   \
    "@compute @workgroup_size(32) @subgroup_size(16) fn main() {}"

static const struct {
    enum ir_feature feature;
    const char *text; /* the cause is on its last line */
} needs[] = {
    {IR_FEATURE_FLOAT16, "enable f16;\n" COMPUTE "() { var x = 1h; }"},
    {IR_FEATURE_STORAGE_BUFFER_16BIT,
     "enable f16;" COMPUTE "() { _ = x; }\n" BOUND "<storage> x: f16;"},
    {IR_FEATURE_UNIFORM_BUFFER_16BIT,
     "enable f16;" COMPUTE "() { _ = x; }\n" BOUND "<uniform> x: f16;"},
    {IR_FEATURE_PUSH_CONSTANT_16BIT, "enable f16;" COMPUTE "() { _ = x; }\nvar<immediate> x: f16;"},
    {IR_FEATURE_CLIP_DISTANCE, "enable clip_distances; @vertex fn main() -> S { return S(); }"
                               "struct S { @builtin(position) p: vec4f,\n"
                               "@builtin(clip_distances) d: array<f32, 2> }"},
    {IR_FEATURE_DUAL_SOURCE_BLEND,
     "enable dual_source_blending;" FRAGMENT "() -> S { return S(); }\n"
     "struct S { @location(0) @blend_src(0) a: f32, @location(0) @blend_src(1) b: f32 }"},
    {IR_FEATURE_GEOMETRY_SHADER,
     "enable primitive_index;\n" FRAGMENT "(@builtin(primitive_index) i: u32) {}"},
    {IR_FEATURE_SAMPLE_RATE_SHADING, "\n" FRAGMENT "(@builtin(sample_index) i: u32) {}"},
    {IR_FEATURE_SAMPLE_RATE_SHADING,
     "\n" FRAGMENT "(@location(0) @interpolate(linear, sample) x: f32) {}"},
    {IR_FEATURE_CUBE_ARRAY, COMPUTE "() { _ = t; }\n" BOUND " t: texture_cube_array<f32>;"},
    {IR_FEATURE_READ_WITHOUT_FORMAT,
     COMPUTE "() { _ = t; }\n" BOUND " t: texture_storage_2d<bgra8unorm, read>;"},
    {IR_FEATURE_WRITE_WITHOUT_FORMAT,
     COMPUTE "() { _ = t; }\n" BOUND " t: texture_storage_2d<bgra8unorm, write>;"},
    {IR_FEATURE_FRAGMENT_STORES, FRAGMENT "() { x = 1; }\n" BOUND "<storage, read_write> x: u32;"},
    {IR_FEATURE_SUBGROUP_EXTENDED_TYPES, "enable f16;" SUBGROUPS("subgroupAdd(1h)")},
    {IR_FEATURE_SUBGROUP_SIZE_CONTROL, SIZED},
    {IR_FEATURE_FULL_SUBGROUPS, SIZED},
    {IR_FEATURE_SUBGROUP_BASIC, SUBGROUPS("subgroupElect()")},
    {IR_FEATURE_SUBGROUP_BASIC,
     "enable subgroups;\n" COMPUTE "(@builtin(subgroup_size) n: u32) {}"},
    {IR_FEATURE_SUBGROUP_VOTE, SUBGROUPS("subgroupAny(true)")},
    {IR_FEATURE_SUBGROUP_ARITHMETIC, SUBGROUPS("subgroupMax(1)")},
    {IR_FEATURE_SUBGROUP_BALLOT, SUBGROUPS("subgroupBroadcast(1, 0)")},
    {IR_FEATURE_SUBGROUP_SHUFFLE, SUBGROUPS("subgroupShuffleXor(1, 1)")},
    {IR_FEATURE_SUBGROUP_SHUFFLE_RELATIVE, SUBGROUPS("subgroupShuffleUp(1, 1)")},
    {IR_FEATURE_SUBGROUP_QUAD, SUBGROUPS("quadSwapX(1)")},
};

static void expect_refusal(const char *text, struct ir_target target, const char *named)
{
    struct compiled c = {source_of(text), .target = target};
    const char *message = compile(&c);

    if (!message || !strstr(message, named) || !strstr(message, "test.wgsl:2:"))
        fail_msg("%s\ngave '%s', not %s on line 2", text, message ? message : "", named);
    job_free(&c.job);
}

TEST(a_missing_feature_is_named_where_it_is_needed)
{
    for (size_t i = 0; i < COUNT_OF(needs); i++) {
        struct compiled c = {source_of(needs[i].text), .target = ir_offline_target};

        assert_null(compile(&c));
        job_free(&c.job);
        c.target.features &= ~(1u << needs[i].feature);
        expect_refusal(needs[i].text, c.target, ir_feature_name(needs[i].feature));
    }
}

TEST(subgroups_keep_to_the_devices_stages_and_sizes)
{
    struct ir_target target = ir_offline_target;

    target.subgroup_stages = IR_STAGE_COMPUTE;
    target.least_subgroup_size = 32;
    expect_refusal("enable subgroups;" COMPUTE "() { vote(); } @fragment fn shade() { vote(); }\n"
                   "fn vote() { _ = subgroupAny(true); }",
                   target, "subgroupSupportedStages");
    expect_refusal(SIZED, target, "minSubgroupSize");
}

TEST(what_is_enabled_and_not_reached_needs_nothing)
{
    struct compiled c = {source_of("enable f16, subgroups, clip_distances;" COMPUTE "() {}"
                                   "fn unused() -> f16 { return subgroupAdd(1h); }"),
                         .target = {IR_VERSION(1, 0)}};

    assert_null(compile(&c));
    assert_int_equal(count_of(c.output.module, IR_OP(Capability)), 1);
    job_free(&c.job);
}

TEST(entries_say_what_their_stages_need)
{
    struct compiled c = {source_of(SIZED "@fragment fn shade(@builtin(subgroup_size) n: u32) {}"),
                         .target = ir_offline_target};

    assert_null(compile(&c));
    const struct wgsl_entry *entries = c.output.entries;
    assert_int_equal(c.output.entry_count, 2);
    assert_string_equal(entries[0].name, "main");
    assert_int_equal(entries[0].stage, IR_STAGE_COMPUTE);
    assert_int_equal(entries[0].subgroup_size, 16);
    assert_false(entries[0].reads_subgroup_size);
    assert_int_equal(entries[1].stage, IR_STAGE_FRAGMENT);
    assert_int_equal(entries[1].subgroup_size, 0);
    assert_true(entries[1].reads_subgroup_size);
    job_free(&c.job);
}

TEST(y_is_flipped_only_when_asked)
{
    for (unsigned flips = 0; flips < 2; flips++) {
        struct compiled c = {source_of(VERTEX), .target = ir_offline_target, .options = {flips}};

        assert_null(compile(&c));
        assert_int_equal(count_of(c.output.module, IR_OP(FNegate)), flips);
        job_free(&c.job);
    }
}

TEST(a_barrier_makes_its_memory_coherent)
{
    static const char *const texts[] = {
        BOUND "<storage, read_write> x: u32;" COMPUTE "() { x = 1; workgroupBarrier(); }",
        BOUND "<storage, read_write> x: u32;" COMPUTE "() { x = 1; storageBarrier(); }",
    };

    for (unsigned i = 0; i < COUNT_OF(texts); i++) {
        struct compiled c = {source_of(texts[i]), .target = ir_offline_target};
        unsigned coherent = 0;

        assert_null(compile(&c));
        IR_FOR_EACH_IN(inst, c.output.module, IR_ANNOTATIONS)
            coherent += inst->op == IR_OP(Decorate) && inst->arguments[1] == SpvDecorationCoherent;
        assert_int_equal(coherent, i);
        job_free(&c.job);
    }
}

static void check_placeholder(struct job *job, void *data)
{
    struct wgsl_source source =
        source_of("@id(7) override a: f32; override b = 1;" VERTEX "@fragment fn shade() {}");
    struct wgsl_diagnostics diagnostics = {0};
    struct ir_module *module = wgsl_placeholder(wgsl_check(job, &source, &diagnostics), 0xABC);
    uint32_t ids = 0;

    (void)data;
    IR_FOR_EACH_IN(inst, module, IR_GLOBALS) {
        if (inst->op == IR_OP(SpecConstant))
            ids |= 1u << ir_decoration_value(
                       module, ir_find_decoration(module, inst->result, SpvDecorationSpecId));
    }
    assert_int_equal(ids, 1 << 7 | 1 << 0);
    assert_int_equal(ir_stages(module), IR_STAGE_VERTEX | IR_STAGE_FRAGMENT);
    assert_true(ir_has_mark(module, "placeholder 0000000000000abc"));
}

TEST(a_placeholder_has_the_hash_the_ids_and_the_entry_points)
{
    struct job job = {0};

    assert_true(job_run(&job, check_placeholder, NULL));
    job_free(&job);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_missing_feature_is_named_where_it_is_needed),
        cmocka_unit_test(subgroups_keep_to_the_devices_stages_and_sizes),
        cmocka_unit_test(what_is_enabled_and_not_reached_needs_nothing),
        cmocka_unit_test(entries_say_what_their_stages_need),
        cmocka_unit_test(y_is_flipped_only_when_asked),
        cmocka_unit_test(a_barrier_makes_its_memory_coherent),
        cmocka_unit_test(a_placeholder_has_the_hash_the_ids_and_the_entry_points),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
