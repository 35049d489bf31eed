/* What a plan chooses for one shader, and what its fingerprint follows. */
#include "base/os.h"
#include "config/plan/plan.h"
#include "tests/unit.h"

#include <stdio.h>

#define INST(name, words) ((uint32_t)(words) << SpvWordCountShift | SpvOp##name)
#define CHARS(a, b, c, d) ((uint32_t)(a) | (b) << 8 | (c) << 16 | (d) << 24)

/* Only what selectors read: a fragment shader with Float16 and FAbs, from "ab.dxil". */
/* clang-format off */
static const uint32_t fragment[] = {
    SpvMagicNumber, 0x10300, 0, 9, 0,
    INST(Capability, 2), SpvCapabilityFloat16,
    INST(ExtInstImport, 6), 1,
        CHARS('G', 'L', 'S', 'L'), CHARS('.', 's', 't', 'd'), CHARS('.', '4', '5', '0'), 0,
    INST(ExtInstImport, 3), 2, CHARS('o', 't', 'h', 0),
    INST(EntryPoint, 4), SpvExecutionModelFragment, 3, 'f',
    INST(String, 4), 4, CHARS('a', 'b', '.', 'd'), CHARS('x', 'i', 'l', 0),
    INST(ExtInst, 6), 5, 6, 1, GLSLstd450FAbs, 7,
    INST(ExtInst, 6), 5, 8, 2, GLSLstd450Tanh, 7,
    INST(FunctionEnd, 1),
};
/* clang-format on */

#define HASH "00000000000000a0"
#define ABS "float-abs-bits"
#define NEGATE "float-negate-bits"
#define RULE_FILE "selection_test.json"

static const struct shader shader = {0xa0, fragment, sizeof fragment};

static struct {
    struct settings settings;
    struct database database;
    struct plan *plan;
} made;

static int forget_plan(void **state)
{
    (void)state;
    plan_free(made.plan);
    database_free(&made.database);
    settings_free(&made.settings);
    made.plan = NULL;
    return 0;
}

static void write_file(const char *path, const char *text)
{
    assert_int_equal(os_write_file(path, text, strlen(text)), 0);
}

/* The rules are JSON with single quotes. */
static const struct plan *plan_of(const char *rules)
{
    char text[1024];

    forget_plan(NULL);
    snprintf(text, sizeof text, "{'rules': [%s]}", rules);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    write_file(RULE_FILE, text);

    settings_init(&made.settings);
    assert_true(database_add_path(&made.database, RULE_FILE));
    os_remove(RULE_FILE);
    if (made.database.problems.count)
        fail_msg("%s", made.database.problems.items[0].message);
    made.plan = plan_make(&made.database, &made.settings, NULL, NULL);
    assert_non_null(made.plan);
    return made.plan;
}

static const struct selection *select_for(const struct plan *plan, const struct shader *subject)
{
    static struct selection selection;

    plan_select(plan, subject, &selection);
    return &selection;
}

static bool runs(const struct plan *plan, const struct shader *subject, const char *pass)
{
    return pass_set_has(&select_for(plan, subject)->passes, (unsigned)pass_find(pass));
}

static const struct plan *plan_matching(const char *keys)
{
    char rule[512];

    snprintf(rule, sizeof rule, "{'id': 'r', 'match': {%s}, 'passes': '" ABS "'}", keys);
    return plan_of(rule);
}

TEST(each_selector_chooses)
{
    static const struct {
        const char *keys;
        bool expected;
    } cases[] = {
        {"'stage': 'fragment'", true},
        {"'stage': ['vertex', 'mesh']", false},
        {"'capability': ['Int64', 'Float16']", true},
        {"'capability': 'Int64'", false},
        {"'instruction': 'GLSL.std.450.FAbs'", true},
        {"'instruction': 'GLSL.std.450.Tanh'", false}, /* that number, but of another set */
        {"'instruction': 'OpString'", true},
        {"'instruction': 'OpFNegate'", false},
        {"'source': 'AB.dxil'", true},
        {"'source': '*.dxil'", true},
        {"'source': 'ab'", false},
        {"'shader': '00000000000000A0'", true},
        {"'shader': ['00000000000000a1', '0x" HASH "']", true},
        {"'shader': '00000000000000a1'", false},
        {"'shader': {'from': '" HASH "'}", true},
        {"'shader': {'below': '" HASH "'}", false},
        {"'shader': '" HASH "', 'stage': 'vertex'", false},
        {"'except': {'stage': 'fragment'}", false},
        {"'except': {'stage': 'fragment', 'engine': 'other'}", true},
        {"'except': [{'stage': 'vertex'}, {'shader': '" HASH "'}]", false},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        if (runs(plan_matching(cases[i].keys), &shader, ABS) != cases[i].expected)
            fail_msg("%s", cases[i].keys);
    }
}

TEST(a_cut_module_is_read_no_further_than_it_goes)
{
    const struct plan *plan = plan_matching("'source': '*.dxil'");
    const size_t string_end = 24 * sizeof(uint32_t);

    for (size_t size = 0; size < sizeof fragment; size++) {
        uint32_t *words = memcpy(test_malloc(size), fragment, size);

        assert_int_equal(runs(plan, &(struct shader){0, words, size}, ABS), size >= string_end);
        test_free(words);
    }
}

TEST(a_skip_wins_for_the_shaders_that_it_selects)
{
    const struct shader other = {0xb0, fragment, sizeof fragment};
    const struct plan *plan =
        plan_of("{'id': 'by-pass', 'match': {'shader': '" HASH "'}, 'skip': '" ABS "'},"
                "{'id': 'by-id', 'match': {'shader': '00000000000000b0'}, 'skip': 'both'},"
                "{'id': 'both', 'passes': ['" ABS "', '" NEGATE "']}");

    assert_false(runs(plan, &shader, ABS));
    assert_true(runs(plan, &shader, NEGATE));
    assert_true(pass_set_is_empty(&select_for(plan, &other)->passes));
    assert_true(runs(plan, &(struct shader){1, fragment, sizeof fragment}, ABS));
}

TEST(nothing_narrows_emulation)
{
    const struct plan *plan =
        plan_of("{'id': 'a', 'match': {'stage': 'vertex'}, 'emulate': 'storageInputOutput16'},"
                "{'id': 'b', 'skip': 'f16-io'},"
                "{'id': 'c', 'match': {'stage': 'fragment'}, 'skip': ['f16-io', 'a']}");

    assert_true(runs(plan, &shader, "f16-io"));
}

TEST(the_later_rule_wins)
{
    const struct plan *plan = plan_of(
        "{'id': 'a', 'match': {'shader': '" HASH "'}, 'wgsl': {'flip_y': false},"
        " 'replace': {'" HASH "': '/a.spv'}},"
        "{'id': 'b', 'wgsl': {'flip_y': true}},"
        "{'id': 'c', 'replace': {'" HASH "': '/c.wgsl', '00000000000000b0': '/other.spv'}}");
    const struct selection *selection = select_for(plan, &(struct shader){shader.hash});

    assert_true(selection->compiler.values[COMPILER_FLIP_Y]);
    assert_string_equal(selection->replacement->path, "/c.wgsl");
    assert_int_equal(selection->replacement->format, REPLACEMENT_WGSL);
    assert_null(select_for(plan, &(struct shader){1})->replacement);
}

TEST(choices_of_one_pass_add_up)
{
    int index = pass_find("scalarize-bitwise");
    const struct plan *plan = plan_of("{'id': 'both', 'passes': 'scalarize-bitwise=or+xor'}");
    uint32_t both = select_for(plan, &shader)->values[index].number;

    plan = plan_of("{'id': 'a', 'passes': 'scalarize-bitwise=or'},"
                   "{'id': 'b', 'passes': 'scalarize-bitwise=xor'}");
    assert_int_equal(select_for(plan, &shader)->values[index].number, both);
}

TEST(a_stated_size_holds_until_a_rule_states_another)
{
    const struct plan *plan =
        plan_of("{'id': 'a', 'passes': 'clamp-array-index=resources:9+samplers:4'},"
                "{'id': 'b', 'passes': 'clamp-array-index=private+samplers:7'}");
    const struct pass_value *value =
        &select_for(plan, &shader)->values[pass_find("clamp-array-index")];

    assert_int_equal(value->sizes[0], 9);
    assert_int_equal(value->sizes[1], 7);
}

TEST(the_quick_way_out_knows_triggers_and_replacements)
{
    char rule[128];

    assert_true(plan_of("")->is_empty);
    assert_false(plan_may_change(made.plan, fragment, sizeof fragment));
    assert_false(
        plan_may_change(plan_of("{'id': 'r', 'passes': '" NEGATE "'}"), fragment, sizeof fragment));
    assert_true(plan_may_change(plan_matching(""), fragment, sizeof fragment));
    assert_true(plan_may_change(
        plan_of("{'id': 'r', 'polyfills': {'instruction': 'GLSL.std.450.FAbs', 'wgsl': ''}}"),
        fragment, sizeof fragment));

    snprintf(rule, sizeof rule, "{'id': 'r', 'replace': {'%016llx': 'a.spv'}}",
             (unsigned long long)hash_bytes(fragment, sizeof fragment));
    assert_true(plan_may_change(plan_of(rule), fragment, sizeof fragment));
    assert_false(plan_may_change(made.plan, fragment, sizeof fragment - 4));
}

TEST(a_hit_goes_to_the_rules_behind_a_change)
{
    const struct plan *plan =
        plan_of("{'id': 'changes', 'passes': '" ABS "'},"
                "{'id': 'idle', 'passes': '" NEGATE "'},"
                "{'id': 'elsewhere', 'match': {'stage': 'vertex'}, 'passes': '" ABS "'}");
    struct selection done = *select_for(plan, &shader);
    atomic_uint hits[3] = {0};

    pass_set_remove(&done.passes, (unsigned)pass_find(NEGATE));
    plan_count_hits(plan, &shader, &done, hits);
    assert_int_equal(hits[0], 1);
    assert_int_equal(hits[1], 0);
    assert_int_equal(hits[2], 0);
}

TEST(the_fingerprint_follows_what_changes_shaders)
{
    static const char *const different[] = {
        "",
        "{'id': 'r', 'passes': '" ABS "'}",
        "{'id': 'r', 'passes': '" NEGATE "'}",
        "{'id': 'r', 'passes': '" ABS "', 'match': {'stage': 'vertex'}}",
        "{'id': 'r', 'passes': '" ABS "', 'match': {'stage': 'mesh'}}",
        "{'id': 'r', 'passes': '" ABS "', 'match': {'except': {'stage': 'mesh'}}}",
        "{'id': 'r', 'emulate': 'storageInputOutput16'}",
        "{'id': 'r', 'wgsl': {'flip_y': true}}",
        "{'id': 'r', 'polyfills': {'instruction': 'OpFNegate', 'wgsl': 'a'}}",
        "{'id': 'r', 'polyfills': {'instruction': 'OpFNegate', 'wgsl': 'b'}}",
        "{'id': 'r', 'replace': {'" HASH "': 'selection_test.wgsl'}}",
    };
    struct digest digests[COUNT_OF(different)];
    const size_t last = COUNT_OF(different) - 1, size = sizeof digests[0];

    write_file("selection_test.wgsl", "old");
    for (size_t i = 0; i <= last; i++) {
        digests[i] = plan_of(different[i])->fingerprint;
        for (size_t earlier = 0; earlier < i; earlier++)
            assert_memory_not_equal(&digests[i], &digests[earlier], size);
    }
    write_file("selection_test.wgsl", "new");
    assert_memory_not_equal(&plan_of(different[last])->fingerprint, &digests[last], size);
    os_remove("selection_test.wgsl");

    plan_of("{'id': 'idle', 'match': {'engine': 'other'}, 'passes': '" NEGATE "'},"
            "{'id': 'renamed', 'why': 'A remark.', 'passes': '" ABS "'}");
    assert_memory_equal(&made.plan->fingerprint, &digests[1], size);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_selector_chooses),
        cmocka_unit_test(a_cut_module_is_read_no_further_than_it_goes),
        cmocka_unit_test(a_skip_wins_for_the_shaders_that_it_selects),
        cmocka_unit_test(nothing_narrows_emulation),
        cmocka_unit_test(the_later_rule_wins),
        cmocka_unit_test(choices_of_one_pass_add_up),
        cmocka_unit_test(a_stated_size_holds_until_a_rule_states_another),
        cmocka_unit_test(the_quick_way_out_knows_triggers_and_replacements),
        cmocka_unit_test(a_hit_goes_to_the_rules_behind_a_change),
        cmocka_unit_test(the_fingerprint_follows_what_changes_shaders),
    };
    return cmocka_run_group_tests(tests, NULL, forget_plan);
}
