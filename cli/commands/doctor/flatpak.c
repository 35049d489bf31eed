/* A Flatpak application sees none of the host's layers, only those in its own folders. */
#include "cli/commands/doctor/doctor.h"

#include "base/os.h"
#include "cli/common/flatpak.h"
#include "cli/frame/shell.h"

static const char *const launchers[] = {
    FLATPAK_STEAM,
    "com.heroicgameslauncher.hgl",
    "com.usebottles.bottles",
    "net.lutris.Lutris",
};

static void check_application(struct doctor *doctor, const char *application,
                              enum severity if_missing)
{
    /* Steam's Flatpak uses .local/share and .config in place of the usual data and config. */
    static const char *const bases[] = {"data", "config", ".local/share", ".config"};
    struct arena *arena = doctor->arena;
    const char *folder = flatpak_folder(arena, application);

    for (size_t i = 0; i < COUNT_OF(bases); i++) {
        const char *path = doctor_manifest_under(arena, cli_path(arena, folder, "%s", bases[i]));
        if (path) {
            doctor_report(doctor, SEVERITY_OK, "the Flatpak application %s has %s", application,
                          path);
            return;
        }
    }
    doctor_report(doctor, if_missing, "the Flatpak application %s cannot see the layer",
                  application);
    doctor_advise(doctor, "Type: shadermend install --flatpak %s", shell_word(arena, application));
}

void doctor_check_flatpak(struct doctor *doctor, const char *application)
{
    const char *folder = flatpak_folder(doctor->arena, application);

    if (os_path_kind(folder) == OS_PATH_FOLDER) {
        check_application(doctor, application, SEVERITY_PROBLEM);
        return;
    }
    doctor_report(doctor, SEVERITY_PROBLEM, "no Flatpak application has made the folder %s",
                  folder);
    doctor_advise(doctor, "Start the application once. To see the ids, type: flatpak list --app");
}

void doctor_check_launchers(struct doctor *doctor)
{
    for (size_t i = 0; i < COUNT_OF(launchers); i++)
        if (os_path_kind(flatpak_folder(doctor->arena, launchers[i])) == OS_PATH_FOLDER)
            check_application(doctor, launchers[i], SEVERITY_NOTE);
}
