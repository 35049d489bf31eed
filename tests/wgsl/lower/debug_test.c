/* Names, the source and lines. */
#include "ir/analysis/lines.h"
#include "tests/support/support.h"
#include "tests/unit.h"
#include "tests/wgsl/lower/compiled.h"

static struct compiled *with_debug_info(struct compiled *c, const char *text)
{
    *c = (struct compiled){source_of(text), .target = ir_offline_target, {.debug_info = true}};
    if (compile(c))
        fail_msg("%s", c->job.failure.message);
    return c;
}

static unsigned count_names(const struct ir_module *module, const char *name)
{
    unsigned count = 0;

    IR_FOR_EACH_IN(inst, module, IR_NAMES)
        count += !strcmp(ir_string(module, inst, inst->op == IR_OP(Name) ? 1 : 2), name);
    return count;
}

TEST(names_every_kind_of_declaration)
{
    static const char *const names[] = {"Light", "power",  "Twin",  "other", "lights", "scale",
                                        "by",    "scaled", "total", "shade", "uv",     "tint"};
    struct compiled c;

    with_debug_info(&c, "struct Light { power: f32 } struct Twin { other: f32 }"
                        "struct Out { @location(0) tint: f32 }"
                        "@group(0) @binding(0) var<uniform> lights: Light;"
                        "fn scale(by: f32) -> Twin {"
                        "    let scaled = by * lights.power; let again = scaled; let two = 2.0;"
                        "    var total = Light(again * two); return Twin(total.power); }"
                        "@fragment fn shade(@location(0) uv: vec2f) -> Out {"
                        "    return Out(scale(uv.x).other); }");
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (!count_names(c.output.module, names[i]))
            fail_msg("nothing is named '%s'", names[i]);
    }
    assert_int_equal(count_names(c.output.module, "again") + count_names(c.output.module, "two"),
                     0);
    job_free(&c.job);
}

static uint32_t line_of(const struct ir_module *module, ir_op op)
{
    struct ir_line line = {0};

    IR_FOR_EACH_IN(inst, module, IR_FUNCTIONS) {
        if (inst->op == op)
            return line.file ? line.number : 0;
        line = ir_line_after(module, inst, line);
    }
    return 0;
}

TEST(gives_each_operation_its_line)
{
    static const char *const breaks[] = {"\n", "\r\n", "\r"};
    static const char *const lines[] = {
        "\xEF\xBB\xBFvar<private> x: f32; var<private> n: u32;",
        "@compute @workgroup_size(1) fn main() {",
        "    x = pow(",
        "        sin(x),",
        "        cos(x));",
        "    if n == 1 {",
        "    } else if n > 2 && tan(x) < 1 {",
        "        for (;; n = ~n) {",
        "            if x > 0 { break; }",
        "            x = -x;",
        "    }}",
        "}",
    };
    static const struct {
        ir_op op;
        uint32_t line;
    } expected[] = {{IR_GLSL(Pow), 3}, {IR_GLSL(Sin), 4},     {IR_GLSL(Cos), 5},
                    {IR_OP(Store), 3}, {IR_OP(IEqual), 6},    {IR_GLSL(Tan), 7},
                    {IR_OP(Not), 8},   {IR_OP(LoopMerge), 8}, {IR_OP(FNegate), 10}};

    for (size_t kind = 0; kind < COUNT_OF(breaks); kind++) {
        struct arena arena = {0};
        const char *text = "";
        struct compiled c;

        for (size_t i = 0; i < COUNT_OF(lines); i++)
            text = test_format(&arena, "%s%s%s", text, lines[i], breaks[kind]);
        with_debug_info(&c, text);
        for (size_t i = 0; i < COUNT_OF(expected); i++)
            assert_int_equal(line_of(c.output.module, expected[i].op), expected[i].line);
        job_free(&c.job);
        arena_free(&arena);
    }
}

/* Each piece of a long text holds a whole number of these units. */
static void check_pieces(const char *unit)
{
    enum { REPEATS = 200000 };
    struct arena arena = {0};
    struct text text = {.arena = &arena};
    struct compiled c;

    text_format(&text, "/*");
    for (int i = 0; i < REPEATS; i++)
        text_append(&text, unit, strlen(unit));
    text_format(&text, "*/");
    const char *rest = text_string(&text);
    const struct ir_module *module = with_debug_info(&c, rest)->output.module;

    IR_FOR_EACH(inst, &module->markers[0], &module->markers[IR_NAMES]) {
        if (inst->op == IR_OP(Source))
            assert_string_equal(ir_string(module, ir_def(module, inst->arguments[2]), 0),
                                "test.wgsl");
        else if (inst->op == IR_OP(SourceContinued))
            assert_memory_equal(rest, unit, strlen(unit));
        else
            continue;
        const char *piece = ir_string(module, inst, inst->op == IR_OP(Source) ? 3 : 0);
        assert_int_equal(strncmp(piece, rest, strlen(piece)), 0);
        rest += strlen(piece);
    }
    assert_string_equal(rest, "");
    assert_true(count_of(module, IR_OP(SourceContinued)) > 1);
    job_free(&c.job);
    arena_free(&arena);
}

TEST(splits_a_long_source_between_lines_or_characters)
{
    check_pieces("a line\n");
    check_pieces("\xF0\x9F\x98\x80");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_every_kind_of_declaration),
        cmocka_unit_test(gives_each_operation_its_line),
        cmocka_unit_test(splits_a_long_source_between_lines_or_characters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
