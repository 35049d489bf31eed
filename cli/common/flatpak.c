#include "cli/common/flatpak.h"

#include <string.h>

/* Rejects a path, and a short name such as "Steam" in place of the reverse-DNS id. */
bool flatpak_is_id(const char *id)
{
    static const char allowed[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.";

    return *id != '.' && strchr(id, '.') && !id[strspn(id, allowed)];
}

bool flatpak_flag(const struct invocation *call, const char **application)
{
    *application = cli_flag(call, "flatpak");
    if (!*application)
        return true;
    if (OS_WINDOWS) {
        cli_usage_error(call, "Windows has no Flatpak");
        return false;
    }
    if (!flatpak_is_id(*application)) {
        cli_usage_error(call, "--flatpak takes an id such as " FLATPAK_STEAM ", not '%s'",
                        *application);
        return false;
    }
    if (!os_variable("HOME")) {
        cli_usage_error(call, "--flatpak needs HOME, which is not set");
        return false;
    }
    return true;
}

const char *flatpak_folder(struct arena *arena, const char *application)
{
    const char *home = os_variable("HOME");
    return cli_path(arena, home ? home : "", ".var/app/%s", application);
}

const char *flatpak_data_folder(struct arena *arena, const char *application)
{
    /* Steam's Flatpak uses .local/share in place of the usual data. */
    return cli_path(arena, flatpak_folder(arena, application), "%s",
                    strcmp(application, FLATPAK_STEAM) ? "data" : ".local/share");
}

struct os_assignment *flatpak_variables(struct arena *arena, const char *application)
{
    const char *folder = flatpak_folder(arena, application);
    const char *data = flatpak_data_folder(arena, application);
    const struct os_assignment variables[] = {
        {"XDG_CONFIG_HOME",
         cli_path(arena, folder, "%s", strcmp(application, FLATPAK_STEAM) ? "config" : ".config")},
        {"XDG_STATE_HOME", cli_path(arena, folder, ".local/state")},
        {"XDG_DATA_HOME", data},
        {"XDG_DATA_DIRS", cli_path(arena, folder, "none")}, /* the host's are out of its sight */
        {0},
    };

    return memcpy(cli_allocate(arena, 1, sizeof variables), variables, sizeof variables);
}
