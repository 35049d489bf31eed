/* A Flatpak application sees none of the host's layers, only those in its own folders. */
#include "cli/commands/doctor/doctor.h"

#include "base/os.h"
#include "cli/common/flatpak.h"

static const char *const launchers[] = {
    FLATPAK_STEAM,
    "com.heroicgameslauncher.hgl",
    "com.usebottles.bottles",
    "net.lutris.Lutris",
};

static void check_application(struct checkup *checkup, const char *application,
                              enum finding if_missing)
{
    /* Steam's wrapper moves the XDG folders to the dotted names. */
    static const char *const bases[] = {"data", "config", ".local/share", ".config"};
    struct arena *arena = checkup->arena;
    const char *folder = flatpak_folder(arena, application);

    for (size_t i = 0; i < COUNT_OF(bases); i++) {
        const char *path =
            doctor_manifest_under(arena, cli_format(arena, "%s/%s", folder, bases[i]));
        if (path) {
            checkup_find(checkup, FINDING_OK, "the Flatpak application %s has %s", application,
                         path);
            return;
        }
    }
    checkup_find(checkup, if_missing, "the Flatpak application %s cannot see the layer",
                 application);
    checkup_advise(checkup, "Type: shadermend install --flatpak %s",
                   cli_shell_word(arena, application));
}

void doctor_check_flatpak(struct checkup *checkup, const char *application)
{
    const char *folder = flatpak_folder(checkup->arena, application);

    if (os_path_kind(folder) == OS_PATH_FOLDER) {
        check_application(checkup, application, FINDING_PROBLEM);
        return;
    }
    checkup_find(checkup, FINDING_PROBLEM, "no Flatpak application has made the folder %s", folder);
    checkup_advise(checkup, "Start the application once. To see the ids, type: flatpak list --app");
}

void doctor_check_launchers(struct checkup *checkup)
{
    for (size_t i = 0; i < COUNT_OF(launchers); i++)
        if (os_path_kind(flatpak_folder(checkup->arena, launchers[i])) == OS_PATH_FOLDER)
            check_application(checkup, launchers[i], FINDING_NOTE);
}
