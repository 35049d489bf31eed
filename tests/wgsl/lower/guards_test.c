/* A guard is left out where the index is provably in range, and only there. */
#include "tests/support/support.h"
#include "tests/unit.h"
#include "tests/wgsl/lower/compiled.h"

/* Each indexes `a`, which has 8 elements. `u` and `n` may be anything. */
static const char *const in_range[] = {
    "a[u & 7] = 1;",
    "a[u % 8] = 1;",
    "a[u >> 29] = 1;",
    "a[(u & 1) * 4 + (u & 3)] = 1;",
    "a[(n & 15) / 2] = 1;",
    "a[(n & 255) % 8] = 1;",
    "a[clamp(n, 0, 7)] = 1;",
    "a[id.x] = 1;",
    "a[i32(id.y) << 2] = 1;",
    "for (var i = 0; i < 8; i++) { a[i] = 1; }",
    "for (var i = u; i <= 7; i += 2) { a[i] = 1; }",
    "for (var i = 0; i < 4; i++) { for (var k = 0; k <= i; k++) { a[i + k] = 1; } }",
};

static const char *const unproven[] = {
    "a[u & 8] = 1;",
    "a[u % 9] = 1;",
    "a[u % u] = 1;",
    "a[n % 8] = 1;",
    "a[n >> 29] = 1;",
    "a[(u & 7) - 1] = 1;",
    "a[(u & 0xffff0000) * 0x10001] = 1;",
    "a[min(n, 7)] = 1;",
    "a[clamp(n, -1, 7)] = 1;",
    "a[index] = 1;",
    "a[id.x + id.y] = 1;",
    "for (var i = 0; i <= 8; i++) { a[i] = 1; }",
    "for (var i = n; i < 8; i++) { a[i] = 1; }",
    "for (var i = 0; i < 8; i--) { a[i] = 1; }",
    "for (var i = 0; i < 8; i += n) { a[i] = 1; }",
    "for (var i = 0; i < 8; i++) { i++; a[i] = 1; }",
    "var i = 0; for (; i < 8; i++) {} a[i] = 1;",
    "var i = 0; i = n; for (; i < 8; i++) { a[i] = 1; }",
};

static unsigned guards_in(const char *statements)
{
    struct arena arena = {0};
    const char *text = test_format(
        &arena,
        "var<private> a: array<u32, 8>; var<private> u: u32; var<private> n: i32;"
        "@compute @workgroup_size(8, 2) fn main(@builtin(local_invocation_id) id: vec3u,"
        "                                       @builtin(local_invocation_index) index: u32) {%s}",
        statements);
    struct compiled c = {source_of(text), .target = ir_offline_target};

    if (compile(&c))
        fail_msg("%s", c.job.failure.message);
    unsigned guards = count_of(c.output.module, IR_GLSL(UMin));
    job_free(&c.job);
    arena_free(&arena);
    return guards;
}

TEST(an_index_in_range_has_no_guard)
{
    for (size_t i = 0; i < COUNT_OF(in_range); i++) {
        if (guards_in(in_range[i]) != 0)
            fail_msg("%s has a guard", in_range[i]);
    }
}

TEST(any_other_index_has_one)
{
    for (size_t i = 0; i < COUNT_OF(unproven); i++) {
        if (guards_in(unproven[i]) != 1)
            fail_msg("%s has no guard", unproven[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_index_in_range_has_no_guard),
        cmocka_unit_test(any_other_index_has_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
