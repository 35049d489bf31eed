#include "base/names.h"

#include "base/text.h"

const char *names_at(struct names names, size_t index)
{
    return *(const char *const *)((const char *)names.first + index * names.stride);
}

int names_find(struct names names, const char *name)
{
    char first = text_lower(*name);

    for (size_t i = 0; i < names.count; i++) {
        const char *known = names_at(names, i);

        if (known && text_lower(*known) == first && text_equal_ignoring_case(known, name))
            return (int)i;
    }
    return -1;
}

enum { LONGEST_NAME = 80, MOST_EDITS = 3, FEW_NAMES = 8 };

/* Levenshtein's distance, in which two neighbours that have changed places are also one edit. */
static size_t count_edits(const char *known, const char *typed, size_t length)
{
    size_t rows[3][LONGEST_NAME + 1], k = 0;

    for (size_t i = 0; i <= length; i++)
        rows[0][i] = i;
    for (; known[k]; k++) {
        size_t *row = rows[(k + 1) % 3], *above = rows[k % 3], *two_above = rows[(k + 2) % 3];
        char letter = text_lower(known[k]);

        row[0] = k + 1;
        for (size_t i = 1; i <= length; i++) {
            size_t changed = above[i - 1] + (letter != text_lower(typed[i - 1]));

            row[i] = MIN(changed, MIN(row[i - 1], above[i]) + 1);
            if (k && i > 1 && letter == text_lower(typed[i - 2]) &&
                text_lower(known[k - 1]) == text_lower(typed[i - 1]))
                row[i] = MIN(row[i], two_above[i - 2] + 1);
        }
    }
    return rows[k % 3][length];
}

const char *names_misspelt(struct names names, const char *typed)
{
    size_t length = strlen(typed), least = MIN(length / 3, MOST_EDITS) + 1;
    const char *nearest = NULL;

    for (size_t i = 0; i < names.count && length <= LONGEST_NAME; i++) {
        const char *known = names_at(names, i);
        if (!known || strlen(known) >= length + least || strlen(known) + least <= length)
            continue;
        size_t edits = count_edits(known, typed, length);

        if (edits < least)
            least = edits, nearest = known;
    }
    return nearest;
}

const char *names_nearest(struct names names, const char *typed)
{
    size_t length = strlen(typed), least = MIN(length / 3 + 1, MOST_EDITS) + 1;
    const char *nearest = NULL;

    for (size_t i = 0; i < names.count && length <= LONGEST_NAME; i++) {
        const char *known = names_at(names, i);
        if (!known)
            continue;
        /* "radv" or "VK_DRIVER_ID_MESA_RADV" for "mesa_radv"; "nvidia" for "nvidia_proprietary". */
        bool is_part = length > 2 && (text_ends_with(known, typed) ||
                                      text_ends_with(typed, known) || text_after(known, typed));
        size_t edits = count_edits(known, typed, length);

        if (is_part)
            edits = MIN(edits, 2);
        if (edits < least)
            least = edits, nearest = known;
    }
    return nearest;
}

void names_fail(struct job *job, struct names names, const char *what, const char *name)
{
    const char *nearest = names_nearest(names, name);
    struct text offer = {.arena = &job->arena};

    if (nearest)
        text_format(&offer, "; did you mean \"%s\"?", nearest);
    for (size_t i = 0; !nearest && names.count <= FEW_NAMES && i < names.count; i++) {
        if (names_at(names, i))
            text_format(&offer, "%s%s", offer.length ? ", " : "; known are ", names_at(names, i));
    }
    job_fail(job, FAILURE_MALFORMED, "unknown %s \"%.80s\"%s", what, name, text_string(&offer));
}

unsigned names_require(struct job *job, struct names names, const char *what, const char *name)
{
    int index = names_find(names, name);

    if (index < 0)
        names_fail(job, names, what, name);
    return (unsigned)index;
}
