#include "cli/frame/shell.h"

#include "base/glob.h"
#include "base/path.h"
#include "cli/frame/command.h"

#include <string.h>

#define PLAIN "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.:"

/* Each shell has a character that its quotes do not tame, which is escaped outside them. */
static const struct {
    const char *plain;
    char quote, special, escape;
} shells[] = {
    [false] = {PLAIN ",/", '\'', '\'', '\\'},
    [true] = {PLAIN "\\", '"', '%', '^'},
};

const char *shell_word(struct arena *arena, const char *word)
{
    char quote = shells[OS_WINDOWS].quote;
    struct text quoted = {.arena = arena};

    if (*word && !word[strspn(word, shells[OS_WINDOWS].plain)])
        return word;
    for (const char *c = word; *c; c++) {
        if (*c == shells[OS_WINDOWS].special)
            text_format(&quoted, "%c%c%c%c", quote, shells[OS_WINDOWS].escape, *c, quote);
        else
            text_append(&quoted, c, 1);
    }
    return cli_format(arena, "%c%s%c", quote, cli_string(&quoted), quote);
}

struct os_listing shell_expand(struct arena *arena, const char *word)
{
    const char *name = path_base_name(word);
    struct text pattern = {.arena = arena};
    struct os_listing all = {0};

    if (strpbrk(name, "*?"))
        os_list_folder(arena, cli_checked(path_folder(arena, word)), &all);
    for (const char *c = name; all.count && *c; c++)
        text_format(&pattern, *c == '[' ? "[%c]" : "%c", *c);

    struct os_listing found = {cli_allocate(arena, all.count + 1, sizeof *found.names)};
    for (size_t i = 0; i < all.count; i++) {
        if (glob_matches(cli_string(&pattern), all.names[i]))
            found.names[found.count++] =
                cli_format(arena, "%.*s%s", (int)(name - word), word, all.names[i]);
    }
    if (!found.count)
        found.names[found.count++] = word;
    return found;
}
