#include "cli/common/strings.h"

#include "cli/frame/command.h"

void strings_add(struct arena *arena, struct strings *strings, const char *string)
{
    if (strings->count == strings->capacity) {
        const char **items = cli_allocate(arena, strings->count * 2 + 4, sizeof *items);

        if (strings->count)
            memcpy(items, strings->items, strings->count * sizeof *items);
        *strings = (struct strings){items, strings->count, strings->count * 2 + 4};
    }
    strings->items[strings->count++] = string;
}

bool strings_has(struct strings strings, const char *string)
{
    for (size_t i = 0; i < strings.count; i++) {
        if (strcmp(strings.items[i], string) == 0)
            return true;
    }
    return false;
}

void strings_add_once(struct arena *arena, struct strings *strings, const char *string)
{
    if (!strings_has(*strings, string))
        strings_add(arena, strings, string);
}

struct strings strings_of(struct arena *arena, const char *string)
{
    struct strings strings = {0};

    strings_add(arena, &strings, string);
    return strings;
}

const char *strings_phrase(struct arena *arena, struct strings strings)
{
    enum { MOST_SHOWN = 8, SHOWN_OF_MANY = 3 };
    size_t shown = strings.count > MOST_SHOWN ? SHOWN_OF_MANY : strings.count;
    struct text phrase = {.arena = arena};

    for (size_t i = 0; i < shown; i++)
        text_format(&phrase, "%s%s",
                    !i                       ? ""
                    : i + 1 == strings.count ? " and "
                                             : ", ",
                    strings.items[i]);
    if (shown < strings.count)
        text_format(&phrase, " and %zu more", strings.count - shown);
    return cli_string(&phrase);
}

const char *strings_join(struct arena *arena, struct strings strings, const char *separator)
{
    struct text joined = {.arena = arena};

    for (size_t i = 0; i < strings.count; i++)
        text_format(&joined, "%s%s", i ? separator : "", strings.items[i]);
    return cli_string(&joined);
}
