/* Any text through the WGSL compiler. What it accepts must become valid SPIR-V. */
#include "base/hash.h"
#include "tests/fuzz/fuzzer.h"
#include "tests/support/judge.h"
#include "tests/wgsl/lower/compiled.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct compiled compiled = {
        .source = {"fuzzed.wgsl", (const char *)data, size},
        .target = size % 2 ? oldest_target() : ir_offline_target,
        .options = {.flip_y = size % 3 == 0},
    };

    if (!compile(&compiled))
        fuzz_expect_none(judge_validate(&compiled.job.arena, "vulkan1.1", "", compiled.code),
                         "the result is invalid");
    job_free(&compiled.job);
    return 0;
}

/* Changing bytes mostly makes syntax errors. Changing whole words and statements gets further. */

struct span {
    size_t start, end;
};

static size_t below(uint64_t *random, size_t limit)
{
    *random = hash_mix(*random, 0x9E3779B9);
    return (size_t)(*random % limit);
}

static struct span span_around(const uint8_t *text, size_t size, size_t at, const char *bounds)
{
    struct span span = {at, at};

    while (span.start && !strchr(bounds, text[span.start - 1]))
        span.start--;
    while (span.end < size && !strchr(bounds, text[span.end]))
        span.end++;
    return span;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    static const char *const bounds[] = {" \n;{}()[]<>,.:@&*-=", " \n;(),", ";,()=", ";{}", "\n"};
    static const char *const words[] = {
        "0",       "-1",       "4294967295", "1e38",         "0.5h",        "3u",      "true",
        "bool",    "i32",      "u32",        "f32",          "f16",         "vec3",    "vec2u",
        "vec4f",   "mat2x2f",  "mat3x2h",    "array<f32,2>", "atomic<u32>", "private", "workgroup",
        "uniform", "storage",  "function",   "const",        "let",         "var",     "override",
        "break",   "continue", "return",     "discard",      "/",           "%",       "<<",
        "&&",      "==",       "select",     "clamp",        "ldexp",
    };
    uint64_t random = seed;

    if (!size || !below(&random, 6))
        return LLVMFuzzerMutate(data, size, room);
    size_t kind = below(&random, COUNT_OF(bounds));
    struct span to = span_around(data, size, below(&random, size), bounds[kind]);
    struct span from = span_around(data, size, below(&random, size), bounds[kind]);
    uint8_t piece[256];
    const char *word = words[below(&random, COUNT_OF(words))];
    bool takes_word = kind < 3 && !below(&random, 3);
    size_t length = MIN(takes_word ? strlen(word) : from.end - from.start, sizeof piece);
    size_t rest = size - to.end;

    memcpy(piece, takes_word ? (const void *)word : data + from.start, length);
    if (to.start + length + rest > room)
        return size;
    memmove(data + to.start + length, data + to.end, rest);
    memmove(data + to.start, piece, length);
    return to.start + length + rest;
}
