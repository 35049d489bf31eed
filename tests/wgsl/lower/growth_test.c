/* The lowering of large and deep sources: its memory, its stack and its limits. */
#include "tests/unit.h"
#include "tests/wgsl/lower/compiled.h"
#include "tests/wgsl/support/shape.h"
#include "wgsl/limits.h"

#define MAIN "@compute @workgroup_size(1) fn main() {"
#define STORAGE "@group(0) @binding(0) var<storage, read_write> "

static void *compile_here(void *compiled)
{
    return (void *)compile(compiled);
}

static const char *compile_shape(struct compiled *c, const struct shape *shape, bool may_pack)
{
    *c = (struct compiled){.target = ir_offline_target, .options.may_pack = may_pack};
    c->source = source_of(shape_expand(&c->job.arena, shape));
    return call_on_small_stack(compile_here, c);
}

static const struct shape long_shapes[] = {
    {{{"fn f0() {}"}, {"fn f#() { f$(); }", 20000}, {MAIN "f20000(); }"}}},
    {{{MAIN "var number = 0; number = number"}, {" + number", 50000}, {"; }"}}},
    {{{MAIN "var number = 0;"}, {"if number == # { number = $; } else ", 20000}, {"{} }"}}},
    {{{"@compute @workgroup_size(1) fn main#() {}", 10000}}},
    {{{"var<workgroup> shared_word: u32; fn f0() { shared_word = 1; }"},
      {"fn f#() { f$(); }", 5000},
      {"@compute @workgroup_size(1) fn entry_point_number_#() { f5000(); }", 5000}}},
    {{{"alias T0 = array<u32, 1>;"},
      {"struct T# { a: T$, b: T$ }", 20},
      {"var<workgroup> tree: T20;" MAIN "_ = &tree; }"}}},
    /* Each copy of a large structure, and each index into a large value, is small. */
    {{{"struct S {"},
      {"member#: vec3f,", 2000},
      {"}" STORAGE "stored: S;" MAIN "var local: S;"},
      {"local = stored; stored = local;", 2000},
      {"}"}}},
    {{{"const table = array(0u"},
      {", #", 10000},
      {");" MAIN "var index = 0u;"},
      {"index = table[index];", 10000},
      {"}"}}},
};

TEST(memory_is_in_proportion_to_the_source)
{
    for (size_t i = 0; i < COUNT_OF(long_shapes); i++) {
        struct compiled c;

        if (compile_shape(&c, &long_shapes[i], false))
            fail_msg("shape %zu: %s", i, c.job.failure.message);
#ifndef ARENA_POISONED
        if (c.job.arena.reserved > 60 * c.source.size + 1000000)
            fail_msg("shape %zu: %zu bytes for %zu", i, c.job.arena.reserved, c.source.size);
#endif
        job_free(&c.job);
    }
}

#define MINIFIED(statement)                                                                        \
    {                                                                                              \
        {                                                                                          \
            {"fn f() {}" MAIN "var a = 0; var b = 1; if b > 0 {"}, {statement, 100000},            \
                {"} workgroupBarrier(); }"},                                                       \
        }                                                                                          \
    }

#define ASSIGNED(opening, depth, closing)                                                          \
    {                                                                                              \
        {                                                                                          \
            {MAIN "var x = 0;"}, {"var v# = 0;", 4000}, {opening, depth}, {"v# = 1;", 4000},       \
                {closing, depth}, {"workgroupBarrier(); }"},                                       \
        }                                                                                          \
    }

static const struct shape dense_shapes[] = {
    MINIFIED("a++;"),
    MINIFIED("a+=b;"),
    MINIFIED("a=a+1;"),
    MINIFIED("a=b;"),
    MINIFIED("f();"),
    ASSIGNED("if x > # {", 8, "}"),
    ASSIGNED("if x > # {", 120, "}"),
    ASSIGNED("if x > # { return; } else {", 120, "}"),
    ASSIGNED("switch x { case 0 {} default {", 60, "}}"),
};

TEST(dense_sources_are_packed_into_the_same_proportion)
{
    for (size_t i = 0; i < COUNT_OF(dense_shapes); i++) {
        struct compiled c;

        if (compile_shape(&c, &dense_shapes[i], true))
            fail_msg("shape %zu: %s", i, c.job.failure.message);
#ifndef ARENA_POISONED
        /* Outside this test the tree is freed before the words are written, and it is larger. */
        size_t peak = c.job.arena.reserved - c.code.size;
        if (peak > 60 * c.source.size)
            fail_msg("shape %zu: %zu bytes for %zu", i, peak, c.source.size);
#endif
        job_free(&c.job);
    }
}

enum {
    BRACES = WGSL_MAX_BRACE_DEPTH - 2,
    OPERANDS = WGSL_MAX_EXPRESSION_DEPTH - 4,
    TYPES = WGSL_MAX_TYPE_DEPTH - 2,
};

#define DEEP(statement, operand, closing)                                                          \
    {                                                                                              \
        {                                                                                          \
            {"fn f(x: u32) -> u32 { return x; }" MAIN "var x: u32; var a: array<u32, 2>;"},        \
                {statement, BRACES}, {"x = "}, {operand, OPERANDS}, {"x"}, {closing, OPERANDS},    \
                {";"}, {"}", BRACES}, {"}"},                                                       \
        }                                                                                          \
    }

static const struct shape deep_shapes[] = {
    DEEP("if x > 0 {", "abs(", ")"),
    DEEP("for (; x > 0; x++) {", "a[", "]"),
    DEEP("if x > 0 {} else if x > 1 {", "f(", ")"),
    DEEP("{", "u32(", ")"),
    {{{"alias T0 = u32;"},
      {"struct T# { member: T$ }", TYPES},
      {STORAGE "stored: T62;" MAIN "let copy = stored; stored = copy; }"}}},
};

TEST(the_deepest_nesting_fits_a_small_stack)
{
    for (size_t i = 0; i < COUNT_OF(deep_shapes); i++) {
        struct compiled c;

        if (compile_shape(&c, &deep_shapes[i], false))
            fail_msg("shape %zu: %s", i, c.job.failure.message);
        job_free(&c.job);
    }
}

TEST(instances_that_multiply_meet_a_limit)
{
    static const struct shape doubling = {{
        {"alias T0 = u32; fn f0(p: ptr<function, T0>) {}"},
        {"struct T# { a: T$, b: T$ } fn f#(p: ptr<function, T#>) { f$(&p.a); f$(&p.b); }", 20},
        {MAIN "var root: T20; f20(&root); }"},
    }};
    struct compiled c;

    assert_non_null(compile_shape(&c, &doubling, false));
    assert_int_equal(c.job.failure.kind, FAILURE_LIMIT);
    assert_non_null(strstr(c.job.failure.message, "copies of functions"));
    job_free(&c.job);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(memory_is_in_proportion_to_the_source),
        cmocka_unit_test(dense_sources_are_packed_into_the_same_proportion),
        cmocka_unit_test(the_deepest_nesting_fits_a_small_stack),
        cmocka_unit_test(instances_that_multiply_meet_a_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
