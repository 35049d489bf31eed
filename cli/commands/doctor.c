#include "cli/commands/doctor/doctor.h"

#include "base/glob.h"
#include "base/os.h"
#include "cli/commands/bisect/bisect.h"
#include "cli/common/flatpak.h"
#include "cli/common/layer_files.h"
#include "config/rules/database.h"

#include <stdio.h>
#include <stdlib.h>

/* By the loader's rules for its filter variables. */
static bool filter_names_layer(struct arena *arena, const char *variable)
{
    const char *list = os_variable(variable);

    while (list && *list) {
        size_t length = strcspn(list, ",");
        const char *item = cli_format(arena, "%.*s", (int)length, list);

        if (!strcmp(item, "~all~") || !strcmp(item, "~implicit~") || glob_matches(item, LAYER_NAME))
            return true;
        list += length + (list[length] != '\0');
    }
    return false;
}

static void check_switches(struct checkup *checkup)
{
    const char *on = os_variable("SHADERMEND");

    /* Not os_variable(): the loader heeds even an empty one. */
    if (getenv("SHADERMEND_DISABLE")) {
        checkup_find(checkup, FINDING_PROBLEM,
                     "the off switch SHADERMEND_DISABLE is set; any value turns the layer off");
        checkup_advise(checkup, "Type: unset SHADERMEND_DISABLE");
    }
    if (filter_names_layer(checkup->arena, "VK_LOADER_LAYERS_DISABLE") &&
        !filter_names_layer(checkup->arena, "VK_LOADER_LAYERS_ALLOW")) {
        checkup_find(checkup, FINDING_PROBLEM, "VK_LOADER_LAYERS_DISABLE=%s turns the layer off",
                     os_variable("VK_LOADER_LAYERS_DISABLE"));
        checkup_advise(checkup, "Type: unset VK_LOADER_LAYERS_DISABLE");
    }
    if (on && strcmp(on, "1") != 0) {
        checkup_find(checkup, FINDING_PROBLEM, "SHADERMEND is '%s', and only 1 turns the layer on",
                     on);
        checkup_advise(checkup, "Type: export SHADERMEND=1");
    }
}

static void report_rule_problem(struct checkup *checkup, const struct problem *problem)
{
    checkup_find(checkup, FINDING_PROBLEM, "broken rule file %s: %s",
                 place_text(problem->place).string, problem->message);
    checkup_advise(checkup, "Mend it, then type: shadermend check %s",
                   cli_shell_word(checkup->arena, problem->place.file));
}

static void check_rules(struct checkup *checkup, const struct settings *settings)
{
    struct settings quiet = *settings;
    struct database database = {0};

    quiet.log.level = LOG_OFF;
    if (!database_load(&database, &quiet)) {
        checkup_find(checkup, FINDING_PROBLEM, "memory ran out while the rule files were read");
        database_free(&database);
        return;
    }
    VECTOR_FOR_EACH(const struct problem, problem, &database.problems)
        report_rule_problem(checkup, problem);
    VECTOR_FOR_EACH(const struct problem, warning, &database.warnings)
        checkup_find(checkup, FINDING_NOTE, "%s: %s", place_text(warning->place).string,
                     warning->message);
    if (!database.problems.count) {
        struct text files = {.arena = checkup->arena};

        for (uint32_t i = 0; i < database.files.count; i++)
            text_format(&files, "%s%s", i ? ", " : "", database.files.items[i]);
        checkup_find(checkup, FINDING_OK, "%u rules: %s", (unsigned)database.rules.count,
                     cli_string(&files));
    }
    if (database_find(&database, BISECT_STATE_ID)) {
        checkup_find(
            checkup, FINDING_NOTE,
            "a bisection is under way, so every program gets its trial and has its shaders dumped");
        checkup_advise(checkup, "To end it, type: shadermend bisect reset");
    }
    database_free(&database);
}

static enum exit_status doctor(struct invocation *call)
{
    struct checkup checkup = {.arena = call->arena};
    const char *flatpak;

    if (!flatpak_flag(call, &flatpak))
        return EXIT_USAGE;
    if (cli_flag(call, "last"))
        return doctor_print_last_run(call->arena, flatpak);

    if (flatpak) {
        doctor_check_flatpak(&checkup, flatpak);
        return checkup.problems ? EXIT_FAILED : EXIT_DONE;
    }
    check_switches(&checkup);
    doctor_check_manifests(&checkup);
    doctor_check_loader(&checkup);
    bool loads = !checkup.problems;
    doctor_check_launchers(&checkup);
    check_rules(&checkup, call->settings);

    if (!checkup.problems)
        puts("\nThe layer loads for this user.");
    else
        puts(loads ? "\nThe layer loads for this user, but leaves out the broken rules."
                   : "\nThe layer will not load as it should for this user.");
    return checkup.problems ? EXIT_FAILED : EXIT_DONE;
}

const struct command command_doctor = {
    .name = "doctor",
    .summary = "say whether the layer loads here, and what the last run did",
    .details = "Each problem comes with what to type, and makes the exit status 1.",
    .example = "doctor --last",
    .shared_flags = FLAGS_DATABASE,
    .flags = {{"last", NULL, "tell of the last program that ran under the layer"},
              {"flatpak", "ID", "look inside this Flatpak application instead"}},
    .run = doctor,
};
