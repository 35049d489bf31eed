/* The stated limits of the front end, and what has none. */
#include "tests/unit.h"
#include "tests/wgsl/support/checked.h"
#include "tests/wgsl/support/shape.h"
#include "wgsl/limits.h"

#include <stdlib.h>

#define MAIN "@compute @workgroup_size(1) fn main() {"

struct trial {
    struct wgsl_source source;
    struct checked checked;
};

static void *check_here(void *data)
{
    struct trial *trial = data;

    check_source(&trial->checked, &trial->source, NULL);
    return NULL;
}

/* `refusal` is a part of the message, or NULL if the shape is valid. */
static void expect(const struct shape *shape, const char *refusal)
{
    struct arena arena = {0};
    const char *text = shape_expand(&arena, shape);
    struct trial trial = {{"a.wgsl", text, strlen(text)}};
    const struct job *job = &trial.checked.job;

    call_on_small_stack(check_here, &trial);
    if (refusal ? job->failure.kind != FAILURE_LIMIT || !strstr(job->failure.message, refusal)
                : trial.checked.outcome != ACCEPTED)
        fail_msg("%.60s: %s", text, job->failure.message);
#ifndef ARENA_POISONED
    if (job->arena.reserved > 60 * trial.source.size + 1000000)
        fail_msg("%.60s: %zu bytes for %zu", text, job->arena.reserved, trial.source.size);
#endif
    job_free(&trial.checked.job);
    arena_free(&arena);
}

/* Valid at the limit, and refused just past it and far past it. */
static void expect_limit(struct shape shape, unsigned limit, const char *refusal)
{
    const unsigned sizes[] = {limit, limit + 1, 100000};

    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        struct shape sized = shape;

        for (struct piece *piece = sized.pieces; piece->text; piece++)
            piece->times *= sizes[i];
        expect(&sized, i ? refusal : NULL);
    }
}

TEST(expressions_nest_to_their_limit)
{
    static const struct shape shapes[] = {
        {{{"const a = "}, {"(", 1}, {"1"}, {")", 1}, {";"}}},
        {{{"const a = "}, {"!", 1}, {"true;"}}},
        {{{"const a = "}, {"abs(", 1}, {"1"}, {")", 1}, {";"}}},
        {{{"const a = "}, {"1 + (", 1}, {"1"}, {")", 1}, {";"}}},
        {{{"const v = vec2(); const a = v"}, {".yx", 1}, {";"}}},
    };

    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        expect_limit(shapes[i], WGSL_MAX_EXPRESSION_DEPTH, "the nesting of this expression");
}

TEST(braces_nest_to_their_limit)
{
    static const struct shape shapes[] = {
        {{{MAIN}, {"{", 1}, {"workgroupBarrier();"}, {"}", 1}, {"}"}}},
        {{{MAIN}, {"for (var i = 0; i < 1; i++) {", 1}, {"workgroupBarrier();"}, {"}", 1}, {"}"}}},
    };

    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        expect_limit(shapes[i], WGSL_MAX_BRACE_DEPTH - 1, "the nesting of these braces");
}

/* The parser recurses most where each pair of parentheses holds every level of operator. */
TEST(the_deepest_refusal_fits_a_small_stack)
{
    static const struct shape deepest = {{
        {MAIN},
        {"@diagnostic(off, a.b) for (;;) {", WGSL_MAX_BRACE_DEPTH - 1},
        {"_ = "},
        {"a || b == c + d * f(", 1000},
    }};

    expect(&deepest, "the nesting of this expression");
}

/* Returns how many messages it gets. */
static unsigned expect_errors(const struct shape *shape)
{
    struct arena arena = {0};
    const char *text = shape_expand(&arena, shape);
    struct trial trial = {{"a.wgsl", text, strlen(text)}};
    unsigned count = 0;

    call_on_small_stack(check_here, &trial);
    assert_int_equal(trial.checked.job.failure.kind, FAILURE_MALFORMED);
    for (const struct wgsl_diagnostic *each = trial.checked.diagnostics.first; each;
         each = each->next)
        count++;
    job_free(&trial.checked.job);
    arena_free(&arena);
    return count;
}

TEST(recovery_fits_a_small_stack)
{
    static const struct shape syntax = {{
        {"const = 1;" MAIN},
        {"@diagnostic(off, a.b) for (;;) {", WGSL_MAX_BRACE_DEPTH - 1},
        {"_ = "},
        {"a || b == c + d * f(", 1000},
    }};
    static const struct shape types = {{
        {MAIN},
        {"for (var i = 0; i < 1; i++) {", WGSL_MAX_BRACE_DEPTH - 1},
        {"_ = "},
        {"abs(", WGSL_MAX_EXPRESSION_DEPTH - 1},
        {"true"},
        {")", WGSL_MAX_EXPRESSION_DEPTH - 1},
        {";"},
        {"}", WGSL_MAX_BRACE_DEPTH},
    }};

    assert_int_equal(expect_errors(&syntax), 2);
    assert_int_equal(expect_errors(&types), 1);
}

/* One more message says that there are more. */
TEST(errors_have_a_limit)
{
    static const char *const mistakes[] = {"fn f#() { ? }", "const c# = missing#;",
                                           "struct S# { a: f32; }"};

    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        assert_int_equal(expect_errors(&(struct shape){{{mistakes[i], WGSL_MAX_ERRORS}}}),
                         WGSL_MAX_ERRORS);
        assert_int_equal(expect_errors(&(struct shape){{{mistakes[i], 20000}}}),
                         WGSL_MAX_ERRORS + 1);
    }
    assert_int_equal(
        expect_errors(&(struct shape){{{"const c0 = missing;"}, {"const c# = c$;", 20000}}}), 1);
    assert_int_equal(expect_errors(&(struct shape){{{MAIN}, {"{ ", 100}, {"_ = 1;", 20000}}}), 1);
}

TEST(types_nest_to_their_limit)
{
    expect_limit((struct shape){{{"alias T0 = u32;"}, {"alias T# = array<T$, 1>;", 1}}},
                 WGSL_MAX_TYPE_DEPTH, "the nesting of this type");
}

TEST(lists_reach_the_limits_of_spirv)
{
    expect_limit((struct shape){{{"fn f("}, {"p#: u32,", 1}, {") {}"}}}, WGSL_MAX_PARAMETERS,
                 "the number of parameters");
    expect_limit((struct shape){{{"struct S {"}, {"m#: u32,", 1}, {"}"}}}, WGSL_MAX_MEMBERS,
                 "the number of members");
    expect_limit((struct shape){{{"fn f() { switch 0 { case "}, {"#,", 1}, {"default {} } }"}}},
                 WGSL_MAX_CASE_SELECTORS, "the number of case selectors");
    expect_limit((struct shape){{{"const a = array("}, {"#,", 1}, {");"}}}, WGSL_MAX_ARGUMENTS,
                 "the number of arguments");
}

TEST(values_and_types_have_a_largest_size)
{
    /* 4 bytes, doubled 22 times, are 16 MiB. */
    expect_limit(
        (struct shape){
            {{"const c0 = 1;"}, {"const c# = array(c$, c$);", 1}, {"var<private> v = c22;"}}},
        22, "this constant's size");
    expect(&(struct shape){{{"alias T = array<vec4f, 0x10000000>;"}}}, "this type's size");
    expect(&(struct shape){{{"var<private> v: array<u32, 0x400001>;"}}}, "this variable's size");
}

TEST(a_source_has_a_largest_size)
{
    struct wgsl_source source = {"a.wgsl", calloc(WGSL_MAX_SOURCE_SIZE + 1, 1),
                                 WGSL_MAX_SOURCE_SIZE + 1};
    struct checked checked;

    check_source(&checked, &source, NULL);
    assert_int_equal(checked.job.failure.kind, FAILURE_LIMIT);
    job_free(&checked.job);
    free((void *)source.text);
}

TEST(chains_and_wide_functions_have_no_limit)
{
    enum { LONG = 20000 };
    static const struct shape shapes[] = {
        {{{"const c$ = c# + 1;", LONG}, {"const c20000 = 0; const_assert c0 == 20000;"}}},
        {{{"fn f$() { f#(); }", LONG}, {"fn f20000() { workgroupBarrier(); }"}}},
        {{{MAIN "var x = true; x = false"}, {" && x", LONG}, {"; workgroupBarrier(); }"}}},
        {{{MAIN},
          {"var v# = 0;", LONG},
          {"if v# > 0 { v# = 1; } else ", LONG},
          {"{} workgroupBarrier(); }"}}},
        {{{MAIN},
          {"var v# = 0;", LONG},
          {"loop {"},
          {"v#++; if v# > 0 { break; }", LONG},
          {"} workgroupBarrier(); }"}}},
        {{{"var<private> g#: u32;", 1000},
          {"fn first#() { g# = 1; }", 1000},
          {"fn put(p: ptr<private, u32>) { *p = 1; } fn f0() {}"},
          {"fn f#() { put(&g#); f$(); }", 1000}}},
        {{{"@group(0) @binding(0) var a: sampler; @group(0) @binding(0) var b: sampler;"},
          {"fn f0() { _ = a; }"},
          {"fn f#() { f$(); }", 2000},
          {"@fragment fn main#() { f2000(); }", 2000}}},
        {{{"const table = array("},
          {"#,", LONG},
          {"); fn f(i: u32) {"},
          {"_ = table[i];", LONG},
          {"}"}}},
        {{{"diagnostic(off, unknown#);", LONG}}},
        {{{"/*", LONG}, {"*/ ", LONG}}},
    };

    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        expect(&shapes[i], NULL);
}

/* The analysis takes 64 variables at a time. */
TEST(an_alias_is_found_among_many_variables)
{
    static const struct shape shape = {{
        {"var<private> g#: u32; fn first#() { g# = 1; }", 200},
        {"fn put(p: ptr<private, u32>) { *p = 1; first150(); } fn last() {"},
        {"put(&g#);", 200},
        {"}"},
    }};
    struct arena arena = {0};
    const char *text = shape_expand(&arena, &shape);
    struct trial trial = {{"a.wgsl", text, strlen(text)}};

    check_here(&trial);
    assert_non_null(strstr(trial.checked.job.failure.message, "'put' reaches 'g150' both"));
    job_free(&trial.checked.job);
    arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(expressions_nest_to_their_limit),
        cmocka_unit_test(braces_nest_to_their_limit),
        cmocka_unit_test(the_deepest_refusal_fits_a_small_stack),
        cmocka_unit_test(recovery_fits_a_small_stack),
        cmocka_unit_test(errors_have_a_limit),
        cmocka_unit_test(types_nest_to_their_limit),
        cmocka_unit_test(lists_reach_the_limits_of_spirv),
        cmocka_unit_test(values_and_types_have_a_largest_size),
        cmocka_unit_test(a_source_has_a_largest_size),
        cmocka_unit_test(chains_and_wide_functions_have_no_limit),
        cmocka_unit_test(an_alias_is_found_among_many_variables),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
