/* Modules as readable text, and that text against the case's expectation. */
#include "tests/passes/runner/case.h"

#include "base/text.h"
#include "tests/support/judge.h"

#include <stdlib.h>

enum { HEADER_WORDS = 5 };

/* --- Readable text --- */

/* The next of %1, %2... that the case does not use itself. */
static const char *next_number(struct job *job, const struct module *original, unsigned *last)
{
    const char *name;

    do
        name = job_format(job, "%%%u", ++*last);
    while (name_get(&original->definitions, name));
    return name;
}

static lines disassemble(const struct test_case *test, struct code code)
{
    const char *text, *complaint = judge_disassemble(&test->job->arena, code, &text);
    lines all = {0};

    if (complaint)
        case_fail(test, "the result does not parse: %s", complaint);
    while (*text) {
        size_t length = strcspn(text, "\n");
        VECTOR_PUSH(test->job, &all,
                    line_from_words(test->job, split_words(test->job, text, length)));
        text += length + (text[length] == '\n');
    }
    return all;
}

/* Moves each OpDecorate onto the line that defines its target, and leaves it without an op. */
static void fold_decorations(struct job *job, lines all)
{
    struct map definitions = {0};

    VECTOR_FOR_EACH(struct line *, line, &all) {
        if ((*line)->result)
            name_set(job, &definitions, (*line)->result, *line);
    }
    VECTOR_FOR_EACH(struct line *, line, &all) {
        struct line *target = name_get(&definitions, line_operand(*line, 0));
        if (!starts_with((*line)->op, "OpDecorate") || !target)
            continue;
        struct line decoration = {.op = line_operand(*line, 1),
                                  {(*line)->operands.items + 2, (*line)->operands.count - 2}};
        VECTOR_PUSH(job, &target->decorations, line_text(job, &decoration));
        (*line)->op = NULL;
    }
}

static const char *renamed(const struct map *names, const char *word)
{
    const char *name = name_get(names, word);
    return name ? name : word;
}

static struct line *renamed_line(struct job *job, const struct map *names, const struct line *line)
{
    const char *text = line_text(job, line);
    word_list all = split_words(job, text, strlen(text));

    VECTOR_FOR_EACH(const char *, word, &all)
        *word = renamed(names, *word);
    struct line *copy = line_from_words(job, all);
    copy->supplied = line->supplied;
    return copy;
}

/* The name that the case gave an id; NULL for a new id or a usual type or constant. */
static const char *given_name(struct job *job, const struct module *original, const char *id)
{
    unsigned long number = strtoul(id + 1, NULL, 10);

    if (number >= original->names.count)
        return NULL;
    const char *name = original->names.items[number];
    const struct line *line = name_get(&original->definitions, name);
    return line && line->supplied && usual_definition(job, name) ? NULL : name;
}

/* Names each id, and leaves the usual types and constants without an op. */
static struct map name_ids(struct job *job, const struct module *original, struct code code,
                           lines all)
{
    const uint32_t *instruction = code.words + HEADER_WORDS;
    struct map names = {0};
    unsigned last_number = 0;

    VECTOR_FOR_EACH(struct line *, at, &all) {
        struct line *line = *at;
        if (line->result) {
            const char *name = given_name(job, original, line->result);
            if (!name && !line->decorations.count &&
                (name = usual_name(job, renamed_line(job, &names, line), instruction)))
                line->op = NULL;
            name_set(job, &names, line->result,
                     name ? name : next_number(job, original, &last_number));
        }
        instruction += instruction[0] >> SpvWordCountShift;
    }
    return names;
}

/* Every altering pass leaves one. Running the passes twice shows that it works. */
static bool is_mark(const struct line *line)
{
    return same(line->op, "OpSourceExtension") &&
           starts_with(line_operand(line, 0), "\"shadermend ");
}

static lines readable_lines(const struct test_case *test, const struct module *original,
                            struct code code)
{
    lines all = disassemble(test, code), shown = {0};

    if (code.words == original->code.words) {
        if (all.count != original->instructions.count)
            case_fail(test, "a line of 'given' must hold one instruction");
        for (uint32_t i = 0; i < all.count; i++)
            all.items[i]->supplied = original->instructions.items[i]->supplied;
    }
    fold_decorations(test->job, all);
    struct map names = name_ids(test->job, original, code, all);
    VECTOR_FOR_EACH(struct line *, line, &all) {
        if ((*line)->op && !is_mark(*line))
            VECTOR_PUSH(test->job, &shown, renamed_line(test->job, &names, *line));
    }
    return shown;
}

/* Aligns the instructions on their '=', as the disassembler does. */
static const char *print_lines(struct job *job, lines all)
{
    struct text text = {.arena = &job->arena};
    int width = 0;

    VECTOR_FOR_EACH(struct line *, line, &all)
        width = MAX(width, (*line)->result ? (int)strlen((*line)->result) + 3 : 0);
    VECTOR_FOR_EACH(struct line *, line, &all) {
        int indent = width - ((*line)->result ? (int)strlen((*line)->result) + 3 : 0);
        text_format(&text, "  %c %*s%s\n", (*line)->sign, indent, "", line_text(job, *line));
    }
    return text_string(&text);
}

const char *readable_text(const struct test_case *test, const struct module *original,
                          struct code code)
{
    return print_lines(test->job, readable_lines(test, original, code));
}

/* --- Differences --- */

static void push_signed(struct job *job, lines *all, const struct line *line, char sign)
{
    struct line *copy = job_copy(job, line, 1, sizeof *line);

    copy->sign = sign;
    VECTOR_PUSH(job, all, copy);
}

/* Both texts merged along a longest common subsequence, with their signs. */
static lines difference(struct job *job, lines before, lines after)
{
    size_t stride = after.count + 1;
    uint32_t *common = JOB_NEW_ARRAY(job, uint32_t, (before.count + 1) * stride);
    lines merged = {0};

    for (size_t i = before.count; i--;) {
        for (size_t j = after.count; j--;) {
            uint32_t *cell = &common[i * stride + j];
            *cell = line_equal(before.items[i], after.items[j]) ? cell[stride + 1] + 1
                                                                : MAX(cell[1], cell[stride]);
        }
    }
    for (size_t i = 0, j = 0; i < before.count || j < after.count;) {
        const uint32_t *cell = &common[i * stride + j];
        if (i < before.count && j < after.count && line_equal(before.items[i], after.items[j])) {
            push_signed(job, &merged, before.items[i++], ' ');
            j++;
        } else if (j == after.count || (i < before.count && cell[stride] >= cell[1])) {
            push_signed(job, &merged, before.items[i++], '-');
        } else {
            push_signed(job, &merged, after.items[j++], '+');
        }
    }
    return merged;
}

/* --- The expectation --- */

/* Also renames inside a template, as in "%ptr<Output,block>". */
static const char *respelled(struct job *job, const struct map *names, const char *word)
{
    struct text text = {.arena = &job->arena};

    if (!strchr(word, '<') || word[0] != '%')
        return name_get(names, word) ? name_get(names, word) : usual_canonical_name(job, word);
    while (*word) {
        int length = (int)strcspn(word, "<,>");
        const char *part = job_format(job, "%%%.*s", length, word);
        bool is_number = *word >= '0' && *word <= '9';
        text_format(&text, "%s%.1s", (is_number ? part : renamed(names, part)) + 1, word + length);
        word += length + (word[length] != '\0');
    }
    return text_string(&text);
}

/* The expectation with its new ids numbered, and its constants spelled, as readable text has them.
 */
static lines normal_expectation(const struct test_case *test, const struct module *original)
{
    struct job *job = test->job;
    struct map names = {0};
    unsigned last_number = 0;

    VECTOR_FOR_EACH(struct line *, line, &test->given) {
        if ((*line)->result)
            name_set(job, &names, (*line)->result, (*line)->result);
    }
    VECTOR_FOR_EACH(struct line *, line, &test->expected) {
        const char *result = (*line)->result;
        if (result && !name_get(&original->definitions, result))
            name_set(job, &names, result, next_number(job, original, &last_number));
    }

    lines normal = {0};
    VECTOR_FOR_EACH(struct line *, line, &test->expected) {
        const char *text = line_text(job, *line);
        word_list all = split_words(job, text, strlen(text));
        VECTOR_FOR_EACH(const char *, word, &all)
            *word = respelled(job, &names, *word);
        push_signed(job, &normal, line_from_words(job, all), (*line)->sign);
    }
    return normal;
}

/* Whether the expectation lists exactly the changes of one sign, in order, among any of the
 * unchanged lines. */
static bool lists_changes(lines expected, lines merged, char sign)
{
    char other = sign == '+' ? '-' : '+';
    uint32_t next = 0;

    for (uint32_t i = 0;; i++) {
        while (next < expected.count && expected.items[next]->sign == other)
            next++;
        if (i == merged.count)
            return next == expected.count;
        const struct line *line = merged.items[i];
        if (next < expected.count && expected.items[next]->sign == line->sign &&
            line_equal(expected.items[next], line))
            next++;
        else if (line->sign == sign)
            return false;
    }
}

static lines select_lines(const struct test_case *test, lines merged)
{
    lines selected = {0};

    VECTOR_FOR_EACH(struct line *, at, &merged) {
        const struct line *line = *at;
        if (test->expectation != EXPECT_TEXT && line->sign != ' ')
            push_signed(test->job, &selected, line, line->sign);
        else if (test->expectation == EXPECT_TEXT && line->sign != '-' && !line->supplied)
            push_signed(test->job, &selected, line, ' ');
    }
    return selected;
}

const char *compare_text(const struct test_case *test, const struct module *original,
                         struct code mended)
{
    struct job *job = test->job;
    lines before = readable_lines(test, original, original->code);
    lines merged = difference(job, before, readable_lines(test, original, mended));
    lines actual = select_lines(test, merged), expected = normal_expectation(test, original);
    const char *text = print_lines(job, actual);

    if (!expected.count)
        return text;
    if (test->expectation == EXPECT_CHANGES) {
        if (!lists_changes(expected, merged, '-') || !lists_changes(expected, merged, '+'))
            case_fail(test, "the changes should be\n%sbut they are\n%s", print_lines(job, expected),
                      text);
        return text;
    }
    lines wrong = difference(job, expected, actual);
    if (wrong.count != expected.count || wrong.count != actual.count)
        case_fail(test, "the result (+) differs from the expectation (-)\n%s",
                  print_lines(job, wrong));
    return text;
}
