/* A large value is read where it lies, unless something may write there before its last use.
 * cases/execute/in-place.case has the results. */
#include "tests/support/support.h"
#include "tests/unit.h"
#include "tests/wgsl/lower/compiled.h"
#include "tests/wgsl/support/shape.h"

static const char declarations[] =
    "alias Rows = array<vec4u, 6>; struct Table { head: u32, rows: Rows }"
    "@group(0) @binding(0) var<uniform> u: Table;"
    "@group(0) @binding(1) var<storage> r: array<Table>;"
    "@group(0) @binding(2) var<storage, read_write> w: Table;"
    "@group(0) @binding(3) var<storage, read_write> other: u32;"
    "@group(0) @binding(4) var<storage, read_write> counter: atomic<u32>;"
    "@group(0) @binding(5) var<uniform> m: mat4x4f;"
    "var<immediate> pushed: mat4x4f; var<workgroup> g: Table; var<private> p: Table;"
    "var<private> i: u32;"
    "const C = Rows(vec4(1), vec4(2), vec4(3), vec4(4), vec4(5), vec4(6));"
    "fn row(rows: Rows) -> u32 { return rows[i].x; }"
    "fn pick(t: Table) -> u32 { return row(t.rows); }"
    "fn through(t: ptr<function, Table>) -> u32 { return t.rows[i].x; }"
    "fn element(k: u32) -> Table { if k == 9 { return r[0]; } let t = r[k]; return t; }"
    "fn rows_of(t: Table) -> Rows { return t.rows; }"
    "fn rows_at(k: u32) -> Rows { return rows_of(element(k)); }"
    "fn writable() -> Table { return w; }"
    "fn column(x: mat4x4f) -> f32 { return x[i].y; }"
    "fn pick_and_store(t: Table) { other = pick(t); }"
    "fn pass_on(t: Table) { pick_and_store(t); wait(); }"
    "fn wait() { workgroupBarrier(); }"
    "fn store_and_pick(t: Table) -> u32 { other = 1; return pick(t); }";

static const char *const in_place[] = {
    "let t = u; other = 1; other = t.rows[i].x;",
    "let t = r[i]; let rows = t.rows; wait(); other = rows[i].x;",
    "var t = u; other = t.rows[i].x + through(&t);",
    "other = pick(u) + pick(r[i]) + store_and_pick(u);",
    "other = element(i).rows[i].x + row(rows_at(i));",
    "let x = pushed; other = u32(x[i].x + column(m));",
    "let t = w; i++; other = t.rows[i].x;",
    "other = pick(w); other = writable().rows[i].x;",
    "for (; i < 4; i++) { let t = w; w.rows[i] = t.rows[i + 1]; }",
    "wait(); let t = g; other = 1; other = pick(t); wait();",
    "let t = p; wait(); i++; other = pick(t);",
    "pick_and_store(w); pass_on(w); pass_on(g);",
    "other = row(C); var t = C; other = t[i].x;",
};

static const char *const copied[] = {
    "let t = w; other = 1; i = t.rows[i].x;",
    "let t = w; storageBarrier(); i = t.rows[i].x;",
    "let t = w; atomicAdd(&counter, 1); i = t.rows[i].x;",
    "let t = writable(); other = 1; i = t.rows[i].x;",
    "let t = g; wait(); i = t.rows[i].x;",
    "let t = g; i = t.rows[workgroupUniformLoad(&g.head)].x;",
    "let t = w; for (; i < 4; i++) { other = t.rows[i].x; }",
    "i = store_and_pick(w);",
    "var t = u; t.head = 1; i = t.rows[i].x;",
};

/* Every copy loads a whole array, structure or matrix at some point. */
static bool copies(const char *statements)
{
    struct arena arena = {0};
    const char *text = test_format(&arena, "%s @compute @workgroup_size(1) fn main() {%s}",
                                   declarations, statements);
    struct compiled c = {source_of(text), .target = ir_offline_target};
    bool is_found = false;

    if (compile(&c))
        fail_msg("%s", c.job.failure.message);
    const struct ir_module *module = c.output.module;
    IR_FOR_EACH(inst, &module->markers[0], &module->markers[IR_SECTION_COUNT]) {
        ir_op type = inst->op == IR_OP(Load) ? ir_def(module, inst->type)->op : 0;
        is_found |=
            type == IR_OP(TypeArray) || type == IR_OP(TypeStruct) || type == IR_OP(TypeMatrix);
    }
    job_free(&c.job);
    arena_free(&arena);
    return is_found;
}

TEST(a_value_that_nothing_overwrites_is_not_copied)
{
    for (size_t i = 0; i < COUNT_OF(in_place); i++) {
        if (copies(in_place[i]))
            fail_msg("%s makes a copy", in_place[i]);
    }
}

TEST(any_other_value_is)
{
    for (size_t i = 0; i < COUNT_OF(copied); i++) {
        if (!copies(copied[i]))
            fail_msg("%s makes no copy", copied[i]);
    }
}

/* Each level doubles the combinations of variables that reach the next. */
TEST(specializations_do_not_multiply)
{
    static const struct shape doubling = {{
        {"alias A = array<u32, 8>; var<private> x: A; var<private> y: A; var<private> z: array<A, "
         "2>;"
         "struct S { a: A, b: A } var<private> s: S;"
         "fn f0(a: A, b: A, c: A, d: A, e: A, f: A, g: A, h: A, i: A, j: A, k: A, l: A) {}"},
        {"fn f#(a: A, b: A, c: A, d: A, e: A, f: A, g: A, h: A, i: A, j: A, k: A, l: A) {"
         "f$(x, a, b, c, d, e, f, g, h, i, j, k); f$(z[0], a, b, c, d, e, f, g, h, i, j, k);"
         "f$(s.a, a, b, c, d, e, f, g, h, i, j, k); f$(s.b, a, b, c, d, e, f, g, h, i, j, k); }",
         20},
        {"@compute @workgroup_size(1) fn main() { f20(y, y, y, y, y, y, y, y, y, y, y, y); }"},
    }};
    struct compiled c = {.target = ir_offline_target};

    c.source = source_of(shape_expand(&c.job.arena, &doubling));
    if (compile(&c))
        fail_msg("%s", c.job.failure.message);
    assert_in_range(count_of(c.output.module, IR_OP(Function)), 22, 4000);
    job_free(&c.job);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_value_that_nothing_overwrites_is_not_copied),
        cmocka_unit_test(any_other_value_is),
        cmocka_unit_test(specializations_do_not_multiply),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
