#include "cli/common/flatpak.h"

#include "base/os.h"

#include <string.h>

/* Rejects a path, and a short name such as "Steam" in place of the reverse-DNS id. */
static bool is_application_id(const char *id)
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
    if (!is_application_id(*application)) {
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
