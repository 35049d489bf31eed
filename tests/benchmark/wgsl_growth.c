/* benchmark_wgsl_growth [SHAPE] compiles 2 MB of WGSL in each shape, and a tenth of that.
 *
 * It prints the rounds "SHAPE: time", of the large source and of the small one scaled to its size,
 * and "SHAPE: peak memory", of the peak and the source's size. It fails if memory stays behind. */
#include "tests/benchmark/heap.h"
#include "tests/benchmark/rounds.h"
#include "tests/benchmark/setup.h"
#include "tests/support/support.h"
#include "tests/wgsl/support/shape.h"

#include <malloc.h>

enum {
    LARGE = 2000000,
    MANY = 10000, /* as a piece's count: as many as give the size */
    DEPTH = 8,
};

#define MAIN "@compute @workgroup_size(1) fn main() {"
#define DATA "@group(0) @binding(0) var<storage, read_write> data: array<i32>;"

static const struct growing {
    const char *name;
    struct shape shape;
} shapes[] = {
    {"one function of arithmetic",
     {{{DATA MAIN "let v0 = data[0];"}, {"let v# = v$ * 3 + (v$ >> 2);\n", MANY}, {"}"}}}},
    {"one expression", {{{DATA MAIN "let x = data[0]; data[1] = x"}, {" + x * #", MANY}, {";}"}}}},
    {"buffer accesses", {{{DATA MAIN "var i = 0;"}, {"data[i + #] = data[i];\n", MANY}, {"}"}}}},
    {"divisions", {{{DATA MAIN "var x = 1; var y = 2;"}, {"x = x / y % x;\n", MANY}, {"}"}}}},
    {"a chain of `else if`",
     {{{DATA MAIN "var x = data[0];"}, {"if x == # { x = $; } else ", MANY}, {"{}}"}}}},
    {"loops with a barrier",
     {{{MAIN "var x = 0;"}, {"while x < 9 { x++; workgroupBarrier(); }\n", MANY}, {"}"}}}},
    {"variables assigned 8 deep",
     {{{"@compute @workgroup_size(1) fn main(@builtin(workgroup_id) id: vec3u) {"},
       {"var v# = 0;\n", MANY},
       {"if id.x > # {", DEPTH},
       {"v# = 1;\n", MANY},
       {"}", DEPTH},
       {"workgroupBarrier(); }"}}}},
    {"entry points that share an override",
     {{{"override o = 1; fn f0() -> i32 { return o; }"},
       {"fn f#() -> i32 { return f$(); } @compute @workgroup_size(1) fn e#() { _ = f#(); }\n",
        MANY}}}},
    {"functions",
     {{{"fn f0(x: i32) -> i32 { return x; }"},
       {"fn f#(x: i32) -> i32 { return f$(x) + 1; }\n", MANY},
       {MAIN},
       {"_ = f#(1);\n", MANY},
       {"}"}}}},
    {"structures",
     {{{"struct S# { a: f32, b: vec3u }\n", MANY}, {MAIN}, {"var s#: S#;\n", MANY}, {"}"}}}},
    {"constants",
     {{{DATA "const c0 = 0;"},
       {"const c# = c$ + 1;\n", MANY},
       {MAIN},
       {"data[0] = c#;\n", MANY},
       {"}"}}}},
    {"entry points",
     {{{DATA}, {"@compute @workgroup_size(1) fn main#() { data[0] = #; }\n", MANY}}}},
    {"globals passed by pointer and used by name",
     {{{"var<private> g#: i32; fn a#() { g# = 0; } fn b#(p: ptr<private, i32>) { *p = 1; }\n",
        MANY},
       {MAIN},
       {"a#(); b#(&g#);\n", MANY},
       {"}"}}}},
    {"minified `a++;`", {{{MAIN "var a = 0;"}, {"a++;", MANY}, {"}"}}}},
};

static const char *expand(struct arena *arena, struct shape shape, size_t count)
{
    for (struct piece *piece = shape.pieces; piece->text; piece++)
        piece->times = piece->times == MANY ? (unsigned)count : piece->times;
    return shape_expand(arena, &shape);
}

/* A repetition's size grows with the digits of its number, so the count is corrected twice. */
static const char *expand_to(struct arena *arena, struct shape shape, size_t size)
{
    size_t count = MANY;

    for (int attempt = 0; attempt < 2; attempt++)
        count =
            (size_t)((double)count * (double)size / (double)strlen(expand(arena, shape, count)));
    return expand(arena, shape, count);
}

/* Both sizes start from fresh pages, as in growth.c. */
static double seconds_per_byte(const struct bench_setup *setup, const char *text)
{
    struct arena arena = {0};
    size_t size = strlen(text);

    malloc_trim(0);
    heap_reset();
    double start = thread_seconds();
    bench_compile(setup, text, size, &arena);
    arena_free(&arena);
    double seconds = thread_seconds() - start;

    if (heap_held() != 0)
        test_fail("%.0f bytes stay behind", heap_held());
    return seconds / (double)size;
}

static void measure(const struct bench_setup *setup, const struct growing *growing)
{
    struct arena arena = {0};
    const char *small = expand_to(&arena, growing->shape, LARGE / 10);
    const char *large = expand_to(&arena, growing->shape, LARGE);
    const char *time = test_format(&arena, "%s: time", growing->name);
    const char *memory = test_format(&arena, "%s: peak memory", growing->name);
    double size = (double)strlen(large), peak = 0;

    for (unsigned round = 0; round < round_count(); round++) {
        double small_rate = seconds_per_byte(setup, small);
        double large_rate = seconds_per_byte(setup, large);

        peak = heap_peak();
        print_round(time, large_rate * size, small_rate * size);
    }
    print_round(memory, peak, size);
    arena_free(&arena);
}

int main(int argc, char **argv)
{
    struct bench_setup setup;

    bench_setup_open(&setup, true);
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        if (argc < 2 || strstr(shapes[i].name, argv[1]))
            measure(&setup, &shapes[i]);
    }
    bench_setup_close(&setup);
    return 0;
}
