#include "base/glob.h"

#include <string.h>

static bool is_special(char c)
{
    return c == '*' || c == '?' || c == '[';
}

static const char *next_character(const char *text)
{
    do
        text++;
    while ((*text & 0xC0) == 0x80);
    return text;
}

/* Moves both past one element of the pattern, other than `*`, if it matches. */
static bool step(const char **pattern, const char **text)
{
    const char *element = *pattern;
    bool is_quoted = element[0] == '[' && is_special(element[1]) && element[2] == ']';

    if (*element == '?')
        *text = next_character(*text);
    else if (text_lower(element[is_quoted]) == text_lower(**text))
        ++*text;
    else
        return false;
    *pattern += is_quoted ? 3 : 1;
    return true;
}

bool glob_matches(const char *pattern, const char *text)
{
    /* Only the last star ever needs to take more, so there is one place to go back to. */
    const char *after_star = NULL, *resume = NULL;

    while (*text) {
        if (*pattern == '*') {
            after_star = ++pattern;
            resume = text;
        } else if (!step(&pattern, &text)) {
            if (!after_star)
                return false;
            pattern = after_star;
            text = resume = next_character(resume);
        }
    }
    return !pattern[strspn(pattern, "*")];
}

bool glob_has_wildcard(const char *pattern)
{
    return strpbrk(pattern, "*?") != NULL;
}

void glob_quote(struct text *pattern, const char *literal)
{
    for (; *literal; literal++)
        text_format(pattern, is_special(*literal) ? "[%c]" : "%c", *literal);
}
