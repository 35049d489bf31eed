#include "tests/fuzz/text_input.h"

#include "base/hash.h"
#include "base/json.h"
#include "base/names.h"
#include "tests/support/support.h"

struct os_file input_next_part(struct arena *arena, struct input *input)
{
    static const char divider[] = "\n---\n";
    size_t size = 0, length = strlen(divider);

    while (size < input->size &&
           (input->size - size < length || memcmp(input->data + size, divider, length) != 0))
        size++;
    char *bytes = arena_allocate(arena, size + 1);
    size_t taken = MIN(size + length, input->size);

    if (!bytes)
        test_fail("out of memory");
    memcpy(bytes, input->data, size);
    bytes[size] = '\0';
    *input = (struct input){input->data + taken, input->size - taken};
    return (struct os_file){bytes, size};
}

char *input_next_line(char **rest)
{
    char *line = *rest;

    *rest = strchr(line, '\n');
    if (*rest)
        *(*rest)++ = '\0';
    return line;
}

static bool has_outside_path(const struct json *value)
{
    for (; value; value = value->next) {
        const char *text = value->kind == JSON_STRING ? value->text : "";

        if (*text == '/' || *text == '\\' || *text == '~' || strstr(text, "..") ||
            has_outside_path(value->first))
            return true;
    }
    return false;
}

bool input_has_outside_path(struct os_file json)
{
    struct job job = {0};
    uint32_t line;
    char *copy = test_copy(&job.arena, json.bytes, json.size + 1);
    bool has_one = has_outside_path(json_parse(&job, copy, json.size, &line));

    job_free(&job);
    return has_one;
}

/* --- Mutators --- */

/* Each of `bounds` holds the characters that end one kind of span. Of those kinds, the first few
 * may also be replaced by one of the `words`. */
struct language {
    struct names bounds, words;
    size_t kinds_for_words;
};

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

static size_t mutate(struct language language, uint8_t *data, size_t size, size_t room,
                     uint64_t random)
{
    if (!size || !below(&random, 4))
        return LLVMFuzzerMutate(data, size, room);
    size_t kind = below(&random, language.bounds.count);
    const char *bounds = names_at(language.bounds, kind);
    struct span to = span_around(data, size, below(&random, size), bounds);
    struct span from = span_around(data, size, below(&random, size), bounds);
    uint8_t piece[256];
    const char *word = names_at(language.words, below(&random, language.words.count));
    bool takes_word = kind < language.kinds_for_words && !below(&random, 3);
    size_t length = MIN(takes_word ? strlen(word) : from.end - from.start, sizeof piece);
    size_t rest = size - to.end;

    memcpy(piece, takes_word ? (const void *)word : data + from.start, length);
    if (to.start + length + rest > room)
        return size;
    memmove(data + to.start + length, data + to.end, rest);
    memmove(data + to.start, piece, length);
    return to.start + length + rest;
}

size_t mutate_wgsl(uint8_t *data, size_t size, size_t room, unsigned seed)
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

    return mutate((struct language){NAMES(bounds), NAMES(words), 3}, data, size, room, seed);
}

size_t mutate_json(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    static const char *const bounds[] = {":,{}[]", "\"", ",{}", "{}", "\n"};
    static const char *const words[] = {
        "null",  "true", "false", "0",    "-1",     "1e9",         "4294967296",  "\"\"",
        "\"*\"", "[]",   "{}",    "[[]]", "[null]", "\"\\u0000\"", "\"\\ud800\"", "\"%s%n\"",
    };

    return mutate((struct language){NAMES(bounds), NAMES(words), 1}, data, size, room, seed);
}
