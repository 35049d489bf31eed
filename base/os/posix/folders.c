/* The XDG Base Directory Specification, under which a relative path counts as none. */
#include "base/os.h"

#include "base/text.h"

#include <errno.h>
#include <string.h>

static const struct {
    const char *variable, *under_home;
} user_folders[] = {
    [OS_USER_CONFIGURATION] = {"XDG_CONFIG_HOME", ".config"},
    [OS_USER_DATA] = {"XDG_DATA_HOME", ".local/share"},
    [OS_USER_STATE] = {"XDG_STATE_HOME", ".local/state"},
};

const char *os_user_folder_variable(enum os_user_folder folder)
{
    return user_folders[folder].variable;
}

const char *os_user_folder(struct arena *arena, enum os_user_folder folder)
{
    const char *chosen = os_variable(user_folders[folder].variable);
    const char *home = os_variable("HOME");
    struct text path = {.arena = arena};

    if (chosen && *chosen == '/')
        text_format(&path, "%s", chosen);
    else if (home)
        text_format(&path, "%s/%s", home, user_folders[folder].under_home);
    return path.bytes;
}

const char *os_system_data_folder(void)
{
    return "/usr/local/share";
}

static void add_folder(struct os_listing *listing, const char *path)
{
    if (path && *path == '/')
        listing->names[listing->count++] = path;
}

os_error os_configuration_folders(struct arena *arena, struct os_listing *listing)
{
    const char *variable = os_variable("XDG_DATA_DIRS");
    struct text data = {.arena = arena};

    text_format(&data, "%s", variable ? variable : "/usr/local/share:/usr/share");
    *listing = (struct os_listing){arena_allocate(arena, (data.length + 3) * sizeof(char *))};
    if (data.failed || !listing->names)
        return ENOMEM;

    /* The variable names the most important folder first. */
    for (size_t at = data.length; at-- > 0;) {
        if (data.bytes[at] == OS_PATH_LIST_SEPARATOR) {
            data.bytes[at] = '\0';
            add_folder(listing, data.bytes + at + 1);
        }
    }
    add_folder(listing, data.bytes);
    add_folder(listing, os_user_folder(arena, OS_USER_DATA));
    add_folder(listing, "/etc");
    add_folder(listing, os_user_folder(arena, OS_USER_CONFIGURATION));
    return 0;
}
