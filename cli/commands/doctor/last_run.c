/* `doctor --last`: lists the last runs, and tells in full of those that may be the game. */
#include "cli/commands/doctor/doctor.h"

#include "cli/common/records.h"
#include "cli/common/run_identity.h"
#include "cli/frame/shell.h"
#include "logging/record_folder.h"

#include <stdio.h>
#include <time.h>

static const char *string_or_empty(const struct json *object, const char *key)
{
    const char *string = json_string(object, key);
    return string ? string : "";
}

static const char *plural(unsigned count)
{
    return count == 1 ? "" : "s";
}

static unsigned shaders_seen(const struct recorded_run *run)
{
    return run->head->totals[RECORD_SEEN];
}

static const char *start_time(struct arena *arena, const struct recorded_run *run)
{
    time_t started = (time_t)run->head->started;
    const struct tm *local = localtime(&started);
    char date[64] = "";

    if (local)
        strftime(date, sizeof date, "%Y-%m-%d %H:%M:%S", local);
    return cli_format(arena, "%s", date);
}

static const char *program_name(struct arena *arena, const struct recorded_run *run)
{
    const struct json *program = json_member(run->description, "program");
    const char *executable = string_or_empty(program, "executable");
    const char *application = json_string(program, "application");

    if (!application || !strcmp(application, executable))
        return executable;
    return cli_format(arena, "%s (%s)", executable, application);
}

/* --- One run --- */

static void print_facts(struct arena *arena, const struct recorded_run *run)
{
    const atomic_uint *totals = run->head->totals;
    struct text lines = {.arena = arena};

    run_identity_append_fact(&lines, "Started", start_time(arena, run));
    run_identity_append(&lines, run->description);
    JSON_FOR_EACH(item, run->description, "variables") {
        if (item->key && item->kind == JSON_STRING)
            run_identity_append_fact(&lines, strpbrk(item->key, ". ") ? "Setting" : "Variable",
                                     cli_format(arena, "%s=%s", item->key, item->text));
    }
    JSON_FOR_EACH(item, run->description, "files")
        run_identity_append_fact(&lines, "Rule file", item->text);
    if (run->is_live)
        run_identity_append_fact(&lines, "Live mode",
                                 cli_format(arena, "on; the plan was reloaded %u time%s",
                                            totals[RECORD_RELOADS],
                                            plural(totals[RECORD_RELOADS])));
    run_identity_append_fact(&lines, "Modules",
                             run->counts_shaders
                                 ? cli_format(arena, "%u seen, %u changed, %u given up",
                                              totals[RECORD_SEEN], totals[RECORD_CHANGED],
                                              totals[RECORD_GIVEN_UP])
                                 : "not counted: with nothing to do to them, the layer saw none");
    printf("\n%s\n", cli_string(&lines));
}

static void print_rule(struct doctor *doctor, const struct recorded_run *run,
                       const struct json *rule)
{
    const char *id = string_or_empty(rule, "id"), *file = json_string(rule, "file");
    const char *left_out = json_string(rule, "left_out");
    const char *name = file ? cli_format(doctor->arena, "%s of %s", id, file) : id;
    uint64_t index = json_number(rule, "index");
    unsigned hits = index < run->head->rule_count ? run->head->hits[index] : 0;
    bool acts = json_number(rule, "shader_actions");

    if (left_out)
        doctor_report(doctor, SEVERITY_NOTE, "rule %s matched nothing: %s", name, left_out);
    else if (!hits && file && acts)
        doctor_report(
            doctor, SEVERITY_NOTE,
            "rule %s matched nothing: it fits the device and the program, but changed no shader",
            name);
    else
        doctor_report(doctor, SEVERITY_OK, "rule %s: %u hit%s", name, hits, plural(hits));
}

static void print_live_findings(struct doctor *doctor, const struct record_head *head)
{
    unsigned stale = head->plan_counts[RECORD_STALE_COMMAND_BUFFERS];
    unsigned fixed = head->totals[RECORD_FIXED_PIPELINES];

    if (head->plan_counts[RECORD_BROKEN_RULES])
        doctor_report(doctor, SEVERITY_NOTE,
                      "a rule file has broken since, so the program keeps this plan; "
                      "'shadermend check' names the file and the line");
    if (stale)
        doctor_report(doctor, SEVERITY_NOTE,
                      "the program does not record %u command buffer%s again, so %s pipelines and "
                      "the change may not show until the next launch",
                      stale, plural(stale), stale == 1 ? "it keeps its" : "they keep their");
    if (fixed)
        doctor_report(
            doctor, SEVERITY_NOTE,
            "live mode cannot rebuild %u pipeline%s or shader object%s; to learn why, run "
            "with SHADERMEND_LOG=info",
            fixed, plural(fixed), plural(fixed));
}

static void print_details(struct doctor *doctor, const struct recorded_run *run)
{
    print_facts(doctor->arena, run);
    JSON_FOR_EACH(item, run->description, "rules")
        print_rule(doctor, run, item);
    if (!json_first(run->description, "rules"))
        doctor_report(doctor, SEVERITY_NOTE, "no rule was in force for this device and program");
    JSON_FOR_EACH(item, run->description, "problems")
        doctor_report(doctor, SEVERITY_NOTE, "broken rule file %s:%u: %s",
                      string_or_empty(item, "file"), (unsigned)json_number(item, "line"),
                      string_or_empty(item, "message"));
    if (run->head->totals[RECORD_GIVEN_UP])
        doctor_report(doctor, SEVERITY_NOTE,
                      "to learn why modules were given up, run with SHADERMEND_LOG_FILE=FILE");
    print_live_findings(doctor, run->head);
}

/* --- Which runs --- */

static void print_list(struct arena *arena, struct recorded_runs runs)
{
    puts("The last runs, newest first:");
    for (const struct recorded_run *run = runs.items; run < runs.items + runs.count; run++) {
        unsigned seen = shaders_seen(run);

        printf("  %s  %s: %s\n", start_time(arena, run),
               cli_printable(arena, program_name(arena, run)),
               run->counts_shaders ? cli_format(arena, "%u shader%s", seen, plural(seen))
                                   : "shaders not counted, since nothing was to be done to them");
    }
}

static bool has_program(struct arena *arena, struct recorded_runs runs,
                        const struct recorded_run *run)
{
    for (size_t i = 0; i < runs.count; i++) {
        if (!strcmp(program_name(arena, &runs.items[i]), program_name(arena, run)))
            return true;
    }
    return false;
}

/* The last run of each recent program, passing over the runs that are known to have no shader. */
static struct recorded_runs last_of_each_program(struct arena *arena, struct recorded_runs runs)
{
    struct recorded_runs last = {cli_allocate(arena, runs.count, sizeof *last.items)};

    for (const struct recorded_run *run = runs.items; run < runs.items + runs.count; run++) {
        if (last.count && run->head->started + RECORD_RECENT_SECONDS < last.items->head->started)
            break;
        if ((shaders_seen(run) || !run->counts_shaders) && !has_program(arena, last, run))
            last.items[last.count++] = *run;
    }
    return last;
}

/* The run with the most shaders comes first. Beside it, an earlier one whose shaders were not
 * counted is a launcher that the game's rule did not match. */
static void print_likely_games(struct doctor *doctor, struct recorded_runs runs)
{
    struct recorded_runs last = last_of_each_program(doctor->arena, runs);
    const struct recorded_run *busiest = last.count ? last.items : runs.items;

    for (size_t i = 0; i < last.count; i++) {
        if (shaders_seen(&last.items[i]) > shaders_seen(busiest))
            busiest = &last.items[i];
    }
    print_details(doctor, busiest);
    for (const struct recorded_run *run = last.items; run < last.items + last.count; run++) {
        if (run != busiest && (run->counts_shaders || run < busiest || !busiest->counts_shaders))
            print_details(doctor, run);
    }
}

enum exit_status doctor_print_last_run(struct arena *arena, const char *flatpak)
{
    const char *folder = records_state_folder(arena, flatpak);

    if (!folder)
        return cli_error("%s, so no run leaves a record", SHELL_NO_HOME("XDG_STATE_HOME"));
    struct recorded_runs runs = records_read(arena, folder);
    const char *path = cli_path(arena, folder, "%s", OS_WINDOWS ? RECORD_FOLDER : RECORD_PATH);

    if (!runs.count && os_path_kind(path) == OS_PATH_MISSING)
        return cli_error(
            "no run has left a record in %s; 'shadermend doctor' says whether the layer loads",
            path);
    if (!runs.count)
        return cli_error(
            "%s is unreadable, damaged or from another version; the next run replaces it", path);
    print_list(arena, runs);
    print_likely_games(&(struct doctor){.arena = arena}, runs);
    return EXIT_DONE;
}
