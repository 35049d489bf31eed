#include "cli/commands/doctor/doctor.h"

#include "base/glob.h"
#include "base/os.h"
#include "base/path.h"
#include "cli/commands/bisect/bisect.h"
#include "cli/common/enabled_programs.h"
#include "cli/common/flatpak.h"
#include "cli/common/layer_files.h"
#include "cli/common/planning.h"
#include "cli/frame/shell.h"
#include "config/rules/database.h"

#include <stdio.h>

/* By the loader's rules for its filter variables. */
static bool filter_names_layer(struct arena *arena, const char *variable)
{
    const char *list = os_variable(variable);

    while (list && *list) {
        size_t length = strcspn(list, ",");
        const char *item = cli_format(arena, "%.*s", (int)length, list);

        if (!strcmp(item, "~all~") || !strcmp(item, "~implicit~") ||
            glob_matches(item, SHADERMEND_LAYER_NAME))
            return true;
        list += length + (list[length] != '\0');
    }
    return false;
}

static void check_switches(struct doctor *doctor)
{
    const char *on = os_variable("SHADERMEND");

    if (settings_layer_is_disabled()) {
        doctor_report(doctor, SEVERITY_PROBLEM,
                      "the off switch SHADERMEND_DISABLE is set; any value turns the layer off");
        doctor_advise(doctor, "Type: %s", SHELL_UNSET("SHADERMEND_DISABLE"));
    }
    if (filter_names_layer(doctor->arena, "VK_LOADER_LAYERS_DISABLE") &&
        !filter_names_layer(doctor->arena, "VK_LOADER_LAYERS_ALLOW")) {
        doctor_report(doctor, SEVERITY_PROBLEM, "VK_LOADER_LAYERS_DISABLE=%s turns the layer off",
                      os_variable("VK_LOADER_LAYERS_DISABLE"));
        doctor_advise(doctor, "Type: %s", SHELL_UNSET("VK_LOADER_LAYERS_DISABLE"));
    }
    if (on && strcmp(on, "1") != 0) {
        doctor_report(doctor, SEVERITY_PROBLEM, "SHADERMEND is '%s', and only 1 turns the layer on",
                      on);
        doctor_advise(doctor, "Type: %s", SHELL_SET("SHADERMEND=1"));
    }
}

static void check_settings(struct doctor *doctor, const struct settings *settings)
{
    if (settings->file)
        doctor_report(doctor, SEVERITY_NOTE, "the settings file %s is in force", settings->file);
    if (settings->disable) {
        doctor_report(doctor, SEVERITY_PROBLEM, "%s switches the layer off",
                      settings_name(settings, SETTING_DISABLE));
        doctor_advise(doctor, "Set it to false.");
    }
}

static void report_enabled_programs(struct doctor *doctor)
{
    for (int all_users = 0; all_users < 2; all_users++) {
        struct installation place;
        struct strings programs = {0};
        const char *fault = installation_of(doctor->arena, all_users, &place)
                                ? enabled_programs_read(&place, &programs)
                                : NULL;

        if (fault)
            doctor_report(doctor, SEVERITY_NOTE, "%s", fault);
        for (size_t i = 0; i < programs.count; i++) {
            const char *program = programs.items[i];
            bool exists = os_path_kind(program) == OS_PATH_FILE;

            if (i && !path_compare(program, programs.items[i - 1]))
                continue;
            doctor_report(doctor, exists ? SEVERITY_OK : SEVERITY_NOTE, "enabled for %s%s%s",
                          program, all_users ? ", for all users" : "",
                          exists ? "" : ", which is gone");
            if (!exists)
                doctor_advise(doctor, "Type: shadermend disable %s%s",
                              all_users ? "--all-users " : "", shell_word(doctor->arena, program));
        }
    }
}

static void report_rule_problem(struct doctor *doctor, const struct problem *problem)
{
    doctor_report(doctor, SEVERITY_PROBLEM, "broken rule file %s: %s",
                  place_text(problem->place).string, problem->message);
    doctor_advise(doctor, "Mend it, then type: shadermend check %s",
                  shell_word(doctor->arena, problem->place.file));
}

static void check_rules(struct doctor *doctor, const struct settings *settings)
{
    struct settings quiet = *settings;
    struct database database = {0};

    quiet.log.level = LOG_OFF;
    if (!database_load(&database, &quiet)) {
        doctor_report(doctor, SEVERITY_PROBLEM, "memory ran out while the rule files were read");
        database_free(&database);
        return;
    }
    VECTOR_FOR_EACH(const struct problem, problem, &database.problems)
        report_rule_problem(doctor, problem);
    VECTOR_FOR_EACH(const struct problem, warning, &database.warnings)
        doctor_report(doctor, SEVERITY_NOTE, "%s: %s", place_text(warning->place).string,
                      warning->message);
    if (!database.problems.count) {
        struct text files = {.arena = doctor->arena};

        for (uint32_t i = 0; i < database.files.count; i++)
            text_format(&files, "%s%s", i ? ", " : "", database.files.items[i]);
        doctor_report(doctor, SEVERITY_OK, "%u rules: %s", (unsigned)database.rules.count,
                      cli_string(&files));
    }
    const char *flatpak = bisect_flatpak_under_way(doctor->arena);
    if (flatpak || database_find(&database, BISECT_STATE_ID)) {
        doctor_report(doctor, SEVERITY_NOTE,
                      "a bisection is under way, so %s gets its trial and has its shaders dumped",
                      flatpak ? flatpak : "every program");
        doctor_advise(doctor, "To end it, type: shadermend bisect reset");
    }
    database_free(&database);
}

/* The layer's companions are built from the same libraries. */
static void report_libraries(struct doctor *doctor)
{
    const struct spirv_tools *tools = cli_spirv_tools();
    const struct glsl_tools *glsl = cli_glsl_tools();

    doctor_report(doctor, tools && glsl ? SEVERITY_OK : SEVERITY_NOTE, "built with %s, %s",
                  tools ? cli_format(doctor->arena, "SPIRV-Tools %s", tools->version())
                        : "no SPIRV-Tools",
                  glsl ? glsl->version() : "no glslang and no SPIRV-Cross");
}

static enum exit_status run_doctor(struct invocation *call)
{
    struct doctor doctor = {.arena = call->arena};
    const char *flatpak;

    if (!flatpak_flag(call, &flatpak))
        return EXIT_USAGE;
    if (cli_flag(call, "last"))
        return doctor_print_last_run(call->arena, flatpak);

    if (flatpak) {
        doctor_check_flatpak(&doctor, flatpak);
        return doctor.problems ? EXIT_FAILED : EXIT_DONE;
    }
    check_switches(&doctor);
    check_settings(&doctor, call->settings);
    doctor_check_manifests(&doctor);
    doctor_check_loader(&doctor);
    bool loads = !doctor.problems;
    report_enabled_programs(&doctor);
    doctor_check_launchers(&doctor);
    check_rules(&doctor, call->settings);
    report_libraries(&doctor);

    if (!doctor.problems)
        puts("\nThe layer loads for this user.");
    else
        puts(loads ? "\nThe layer loads for this user, but leaves out the broken rules."
                   : "\nThe layer will not load as it should for this user.");
    return doctor.problems ? EXIT_FAILED : EXIT_DONE;
}

const struct command command_doctor = {
    .name = "doctor",
    .summary = "say whether the layer loads here, and what the last runs did",
    .details = "Run it as the user, and with the variables, that the program has. Each problem\n"
               "comes with what to type, and makes the exit status 1.",
    .example = "doctor --last",
    .shared_flags = FLAGS_DATABASE,
    .reads_settings_file = true,
    .flags = {{"last", NULL, "show what the layer did in the last programs that ran"},
              {"flatpak", "ID", "look inside this Flatpak application instead"}},
    .run = run_doctor,
};
