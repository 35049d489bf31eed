/* `doctor --last`: prints the record that logging/record.h describes. */
#include "cli/commands/doctor/doctor.h"

#include "base/os.h"
#include "cli/common/flatpak.h"
#include "cli/common/run_identity.h"
#include "logging/record.h"

#include <stdio.h>
#include <time.h>

enum { RECORD_LIMIT = 256 << 20 };

struct last_run {
    struct doctor doctor;
    const struct record *record;
    const struct json *description;
};

static const char *string_or_empty(const struct json *object, const char *key)
{
    const char *string = json_string(object, key);
    return string ? string : "";
}

static void print_facts(const struct last_run *run)
{
    struct arena *arena = run->doctor.arena;
    struct text lines = {.arena = arena};
    time_t started = (time_t)json_number(run->description, "started");
    const struct tm *local = localtime(&started);
    char date[64] = "";

    if (local)
        strftime(date, sizeof date, "%Y-%m-%d %H:%M:%S", local);
    run_identity_append_fact(&lines, "Started", date);
    run_identity_append(&lines, run->description);
    JSON_FOR_EACH(item, run->description, "variables") {
        if (item->key && item->kind == JSON_STRING)
            run_identity_append_fact(&lines, "Variable",
                                     cli_format(arena, "%s=%s", item->key, item->text));
    }
    JSON_FOR_EACH(item, run->description, "files")
        run_identity_append_fact(&lines, "Rule file", item->text);
    run_identity_append_fact(
        &lines, "Modules",
        cli_format(arena, "%u changed, %u given up", run->record->changed, run->record->given_up));
    printf("%s\n", cli_string(&lines));
}

static void print_rule(struct last_run *run, const struct json *rule)
{
    struct doctor *doctor = &run->doctor;
    const char *id = string_or_empty(rule, "id"), *file = json_string(rule, "file");
    const char *left_out = json_string(rule, "left_out");
    const char *name = file ? cli_format(doctor->arena, "%s of %s", id, file) : id;
    uint64_t index = json_number(rule, "index");
    unsigned hits = index < run->record->rule_count ? run->record->hits[index] : 0;
    bool acts = json_number(rule, "shader_actions");

    if (left_out)
        doctor_report(doctor, SEVERITY_NOTE, "rule %s matched nothing: %s", name, left_out);
    else if (!hits && file && acts)
        doctor_report(
            doctor, SEVERITY_NOTE,
            "rule %s matched nothing: it fits the device and the program, but changed no shader",
            name);
    else
        doctor_report(doctor, SEVERITY_OK, "rule %s: %u hit%s", name, hits, hits == 1 ? "" : "s");
}

static void print_findings(struct last_run *run)
{
    struct doctor *doctor = &run->doctor;

    JSON_FOR_EACH(item, run->description, "rules")
        print_rule(run, item);
    if (!json_first(run->description, "rules"))
        doctor_report(doctor, SEVERITY_NOTE, "no rule was in force for this device and program");
    JSON_FOR_EACH(item, run->description, "problems")
        doctor_report(doctor, SEVERITY_NOTE, "broken rule file %s:%u: %s",
                      string_or_empty(item, "file"), (unsigned)json_number(item, "line"),
                      string_or_empty(item, "message"));
    if (run->record->given_up)
        doctor_report(doctor, SEVERITY_NOTE,
                      "to learn why modules were given up, run with SHADERMEND_LOG_FILE=FILE");
}

enum exit_status doctor_print_last_run(struct arena *arena, const char *flatpak)
{
    const char *folder = flatpak ? cli_path(arena, flatpak_folder(arena, flatpak), ".local/state")
                                 : os_user_folder(arena, OS_USER_STATE);
    struct os_file file;

    if (!folder)
        return cli_error("neither XDG_STATE_HOME nor HOME is set, so no run leaves a record");
    const char *path = cli_path(arena, folder, RECORD_PATH);
    os_error error = os_read_file(arena, path, RECORD_LIMIT, &file);
    if (error == OS_MISSING)
        return cli_error(
            "no run has left a record in %s; 'shadermend doctor' says whether the layer loads",
            path);
    if (error)
        return cli_error("cannot read %s: %s", path, os_error_text(error));

    struct last_run run = {.doctor.arena = arena, .record = (const struct record *)file.bytes};
    run.description = json_parse_text(arena, record_description(run.record, file.size));
    if (!run.description)
        return cli_error("%s is damaged or from another version; the next run replaces it", path);
    print_facts(&run);
    print_findings(&run);
    return EXIT_DONE;
}
