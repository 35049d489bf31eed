/* Most lines of SPIR-V assembly hold a result id, so occur once. Those that both sides have, in the
 * same order, anchor the comparison ("patience diff"). That takes n log n steps however much has
 * changed, where a shortest diff of a large shader would take n squared. */
#include "cli/common/unified_diff.h"

#include "cli/frame/command.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { CONTEXT = 3 };

#define NO_LINE SIZE_MAX

struct line {
    const char *bytes;
    size_t length;
    size_t match; /* for a line of the old side: its index on the new side, if it is once on each */
};

struct side {
    struct line *lines;
    size_t count;
};

struct edit {
    char mark; /* ' ', '-' or '+' */
    const struct line *line;
};

struct comparison {
    struct side before, after;
    size_t next_before, next_after; /* the first lines that no edit covers yet */
    struct edit *edits;
    size_t edit_count;
};

static size_t count_lines(const char *text)
{
    size_t count = 0;

    for (const char *c = text; *c; c++)
        count += *c == '\n' || !c[1];
    return count;
}

static struct side split(const char *text, struct line *lines, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        lines[i] = (struct line){text, strcspn(text, "\n"), NO_LINE};
        text += lines[i].length + 1;
    }
    return (struct side){lines, count};
}

static int compare_lines(const struct line *a, const struct line *b)
{
    if (a->length != b->length)
        return a->length < b->length ? -1 : 1;
    return memcmp(a->bytes, b->bytes, a->length);
}

static int by_text(const void *a, const void *b)
{
    return compare_lines(*(struct line *const *)a, *(struct line *const *)b);
}

/* The two sides are one array, the old side first. */
static void find_matches(struct arena *arena, const struct comparison *c)
{
    size_t count = c->before.count + c->after.count;
    struct line **sorted = cli_allocate(arena, count, sizeof *sorted);

    for (size_t i = 0; i < count; i++)
        sorted[i] = &c->before.lines[i];
    qsort(sorted, count, sizeof *sorted, by_text);
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && !compare_lines(sorted[start], sorted[end]))
            end++;
        struct line *first = MIN(sorted[start], sorted[end - 1]);
        struct line *last = MAX(sorted[start], sorted[end - 1]);
        if (end - start == 2 && first < c->after.lines && last >= c->after.lines)
            first->match = (size_t)(last - c->after.lines);
    }
}

/* The longest run of old lines whose matches rise too. Returns its length. */
static size_t find_anchors(struct arena *arena, struct side before, size_t *anchors)
{
    size_t *previous = cli_allocate(arena, before.count, sizeof *previous);
    size_t length = 0;

    /* anchors[k] is the best last line yet for a run of k + 1. */
    for (size_t i = 0; i < before.count; i++) {
        size_t low = 0, high = length;

        if (before.lines[i].match == NO_LINE)
            continue;
        while (low < high) {
            size_t middle = (low + high) / 2;
            if (before.lines[anchors[middle]].match < before.lines[i].match)
                low = middle + 1;
            else
                high = middle;
        }
        previous[i] = low ? anchors[low - 1] : NO_LINE;
        anchors[low] = i;
        length = MAX(length, low + 1);
    }
    for (size_t k = length; k > 1; k--)
        anchors[k - 2] = previous[anchors[k - 1]];
    return length;
}

static void take(struct comparison *c, char mark, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const struct line *line =
            mark == '+' ? &c->after.lines[c->next_after] : &c->before.lines[c->next_before];
        c->edits[c->edit_count++] = (struct edit){mark, line};
        c->next_before += mark != '+';
        c->next_after += mark != '-';
    }
}

static bool same(const struct comparison *c, size_t before, size_t after)
{
    return !compare_lines(&c->before.lines[before], &c->after.lines[after]);
}

/* What lies between the equal start and the equal end of a range counts as changed. */
static void take_range(struct comparison *c, size_t end_before, size_t end_after)
{
    size_t tail = 0;

    while (c->next_before < end_before && c->next_after < end_after &&
           same(c, c->next_before, c->next_after))
        take(c, ' ', 1);
    while (c->next_before < end_before && c->next_after < end_after &&
           same(c, end_before - 1, end_after - 1))
        end_before--, end_after--, tail++;
    take(c, '-', end_before - c->next_before);
    take(c, '+', end_after - c->next_after);
    take(c, ' ', tail);
}

static size_t count_without(const struct edit *edits, size_t count, char mark)
{
    size_t lines = 0;

    for (size_t i = 0; i < count; i++)
        lines += edits[i].mark != mark;
    return lines;
}

/* Past the last change that is near enough to the one at `first` to share its hunk. */
static size_t end_of_changes(const struct comparison *c, size_t first)
{
    size_t end = first + 1;

    for (size_t i = end; i < c->edit_count && i <= end + 2 * CONTEXT; i++)
        if (c->edits[i].mark != ' ')
            end = i + 1;
    return end;
}

static void append_hunks(struct text *diff, const struct comparison *c)
{
    size_t done = 0, line_before = 0, line_after = 0;

    for (size_t first = 0; first < c->edit_count; first = MAX(first + 1, done)) {
        if (c->edits[first].mark == ' ')
            continue;
        size_t start = first - MIN(first, CONTEXT);
        size_t end = MIN(end_of_changes(c, first) + CONTEXT, c->edit_count);
        size_t old_count = count_without(c->edits + start, end - start, '+');
        size_t new_count = count_without(c->edits + start, end - start, '-');

        line_before += start - done;
        line_after += start - done;
        text_format(diff, "@@ -%zu,%zu +%zu,%zu @@\n", line_before + !!old_count, old_count,
                    line_after + !!new_count, new_count);
        for (const struct edit *edit = c->edits + start; edit < c->edits + end; edit++) {
            text_append(diff, &edit->mark, 1);
            text_append_printable(diff, edit->line->bytes, edit->line->length);
            text_append(diff, "\n", 1);
        }
        line_before += old_count;
        line_after += new_count;
        done = end;
    }
}

void unified_diff(struct text *diff, const char *before, const char *after)
{
    struct arena *arena = diff->arena;
    size_t old_count = count_lines(before), new_count = count_lines(after);
    struct line *lines = cli_allocate(arena, old_count + new_count, sizeof *lines);
    size_t *anchors = cli_allocate(arena, old_count, sizeof *anchors);
    struct comparison c = {
        .before = split(before, lines, old_count),
        .after = split(after, lines + old_count, new_count),
        .edits = cli_allocate(arena, old_count + new_count, sizeof *c.edits),
    };

    find_matches(arena, &c);
    size_t anchor_count = find_anchors(arena, c.before, anchors);
    for (size_t i = 0; i < anchor_count; i++) {
        take_range(&c, anchors[i], lines[anchors[i]].match);
        take(&c, ' ', 1);
    }
    take_range(&c, old_count, new_count);
    append_hunks(diff, &c);
}
