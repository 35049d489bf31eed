/* Instructions as lines of text. */
#include "tests/passes/runner/case.h"

#include "base/hash.h"
#include "base/text.h"

static const char *word_end(const char *at, const char *end)
{
    if (*at != '"') {
        while (at < end && !strchr(" \t\r", *at))
            at++;
        return at;
    }
    for (at++; at < end && *at != '"'; at++)
        at += *at == '\\';
    return MIN(at + 1, end);
}

word_list split_words(struct job *job, const char *text, size_t length)
{
    const char *end = text + length;
    word_list all = {0};

    for (;;) {
        text += strspn(text, " \t\r");
        if (text >= end || *text == '#' || *text == ';')
            return all;
        const char *next = word_end(text, end);
        VECTOR_PUSH(job, &all, job_format(job, "%.*s", (int)(next - text), text));
        text = next;
    }
}

struct line *line_from_words(struct job *job, word_list text)
{
    struct line *line = JOB_NEW(job, struct line);
    uint32_t at = 0;

    line->sign = ' ';
    if (text.count > 1 && (same(text.items[0], "+") || same(text.items[0], "-")))
        line->sign = text.items[at++][0];
    if (text.count > at + 2 && same(text.items[at + 1], "=")) {
        line->result = text.items[at];
        at += 2;
    }
    line->op = text.items[at++];
    for (; at < text.count; at++) {
        const char *word = text.items[at];
        if (word[0] == '@') {
            VECTOR_PUSH(job, &line->decorations, word + 1);
        } else if (line->decorations.count) {
            const char **last = &line->decorations.items[line->decorations.count - 1];
            *last = job_format(job, "%s %s", *last, word);
        } else {
            VECTOR_PUSH(job, &line->operands, word);
        }
    }
    return line;
}

struct line *line_format(struct job *job, const char *format, ...)
{
    struct text text = {.arena = &job->arena};
    va_list arguments;

    va_start(arguments, format);
    text_vformat(&text, format, arguments);
    va_end(arguments);
    struct line *line = line_from_words(job, split_words(job, text_string(&text), text.length));
    line->supplied = true;
    return line;
}

const char *line_text(struct job *job, const struct line *line)
{
    struct text text = {.arena = &job->arena};

    if (line->result)
        text_format(&text, "%s = ", line->result);
    text_format(&text, "%s", line->op);
    VECTOR_FOR_EACH(const char *, operand, &line->operands)
        text_format(&text, " %s", *operand);
    VECTOR_FOR_EACH(const char *, decoration, &line->decorations)
        text_format(&text, " @%s", *decoration);
    return text_string(&text);
}

const char *line_operand(const struct line *line, uint32_t index)
{
    return index < line->operands.count ? line->operands.items[index] : "";
}

/* Versions of SPIRV-Tools differ in which alias of a promoted name they print. */
static size_t length_without_vendor(const char *word)
{
    size_t length = strlen(word);
    bool has_vendor = word[0] != '%' && length > 3 &&
                      (same(word + length - 3, "KHR") || same(word + length - 3, "EXT"));
    return has_vendor ? length - 3 : length;
}

static bool word_equal(const char *a, const char *b)
{
    size_t length = length_without_vendor(a);
    return length == length_without_vendor(b) && memcmp(a, b, length) == 0;
}

static uint32_t count_word(const word_list *all, const char *word)
{
    uint32_t count = 0;
    VECTOR_FOR_EACH(const char *, other, all)
        count += word_equal(*other, word);
    return count;
}

bool line_equal(const struct line *a, const struct line *b)
{
    if (!same(a->result ? a->result : "", b->result ? b->result : "") ||
        !word_equal(a->op, b->op) || a->operands.count != b->operands.count ||
        a->decorations.count != b->decorations.count)
        return false;
    for (uint32_t i = 0; i < a->operands.count; i++) {
        if (!word_equal(a->operands.items[i], b->operands.items[i]))
            return false;
    }
    VECTOR_FOR_EACH(const char *, decoration, &a->decorations) {
        if (count_word(&a->decorations, *decoration) != count_word(&b->decorations, *decoration))
            return false;
    }
    return true;
}

void *name_get(const struct map *map, const char *name)
{
    return map_get(map, hash_bytes(name, strlen(name))).pointer;
}

void name_set(struct job *job, struct map *map, const char *name, const void *value)
{
    map_at(job, map, hash_bytes(name, strlen(name)))->pointer = (void *)value;
}
