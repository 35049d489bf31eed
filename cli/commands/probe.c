/* A known fault runs in a child, which is this program again, since some end their process. */
#include "base/os.h"
#include "cli/commands/probe/faults.h"
#include "cli/commands/probe/stored.h"
#include "cli/common/devices.h"
#include "cli/common/files.h"
#include "cli/common/layer_files.h"
#include "cli/common/planning.h"

#include <stdio.h>
#include <string.h>

struct probe {
    struct arena *arena;
    const char *program;
    unsigned device_index, timeout_seconds;
    const struct plan *plan;
    const char *error; /* why a child could not run its shader, or NULL */
};

struct child_result {
    enum fault_result result;
    const char *observed; /* NULL if it was not run */
};

static const char *last_line(struct arena *arena, struct os_file output)
{
    size_t end = output.size, start;

    while (end && output.bytes[end - 1] == '\n')
        end--;
    for (start = end; start && output.bytes[start - 1] != '\n';)
        start--;
    return cli_printable(arena,
                         cli_format(arena, "%.*s", (int)(end - start), output.bytes + start));
}

static const char *ending_phrase(struct arena *arena, const struct os_ending *ending)
{
    if (ending->kind == OS_EXITED)
        return cli_format(arena, "an exit with status %d", ending->code);
    if (ending->kind == OS_SIGNALLED)
        return cli_format(arena, "a crash (%s)", os_signal_text(ending->code));
    return "a hang";
}

static struct child_result read_ending(struct arena *arena, const struct os_ending *ending)
{
    int status = ending->kind == OS_EXITED ? ending->code : -1;

    if (status == FAULT_UNTESTED || status == FAULT_ERROR)
        return (struct child_result){status, last_line(arena, ending->output)};
    if (!strstr(ending->error.bytes, FAULT_STARTED_LINE)) {
        const char *complaint = last_line(arena, ending->error);

        return (struct child_result){FAULT_ERROR,
                                     cli_format(arena, "%s before the shader was reached%s%s",
                                                ending_phrase(arena, ending),
                                                *complaint ? ": " : "", complaint)};
    }
    if (status == FAULT_RIGHT || status == FAULT_WRONG)
        return (struct child_result){status, last_line(arena, ending->output)};
    return (struct child_result){FAULT_WRONG, ending_phrase(arena, ending)};
}

/* After one error it runs nothing more. */
static struct child_result run_child(struct probe *probe, const struct reproducer *fault,
                                     const struct os_assignment *environment)
{
    const char *device = cli_format(probe->arena, "%u", probe->device_index);
    struct os_command command = {
        .arguments = (const char *[]){probe->program, "probe", "--in-process", "--device", device,
                                      fault->name, NULL},
        .environment = environment,
        .output = OS_STREAM_CAPTURE,
        .error = OS_STREAM_CAPTURE,
        .timeout_milliseconds = probe->timeout_seconds * 1000,
    };
    struct os_ending ending;

    if (probe->error)
        return (struct child_result){FAULT_ERROR};

    os_error error = os_run(probe->arena, &command, &ending);
    struct child_result child =
        error ? (struct child_result){FAULT_ERROR, cli_format(probe->arena, "cannot start %s: %s",
                                                              probe->program, os_error_text(error))}
              : read_ending(probe->arena, &ending);

    if (!error && log_enabled(&probe->plan->settings->log, LOG_INFO))
        os_write_standard_error(ending.error.bytes, ending.error.size);
    if (child.result == FAULT_ERROR)
        probe->error = cli_format(probe->arena, "cannot probe %s: %s", fault->name, child.observed);
    return child;
}

static struct probe_result examine(struct probe *probe, const struct reproducer *fault)
{
    const struct os_assignment without_layer[] = {{"SHADERMEND_DISABLE", "1"}, {0}};
    const struct os_assignment cure_alone[] = {
        {"SHADERMEND_PASSES", fault->cure}, {"SHADERMEND_SKIP", RULES_BUILT_IN}, {0}};
    struct child_result plain = run_child(probe, fault, without_layer), with_cure = {0};
    struct probe_result result = {
        .name = fault->name,
        .summary = fault->summary,
        .cure = fault->cure,
        .is_permitted = fault->is_permitted,
        .status = PROBE_UNTESTED,
        .expected = fault_words_text(probe->arena, fault, fault->expected.items),
        .observed = plain.observed,
    };

    if (plain.result == FAULT_UNTESTED)
        return result;
    if (fault->cure)
        with_cure = run_child(probe, fault, cure_alone);
    result.observed_with_cure = with_cure.observed;
    if (plain.result == FAULT_RIGHT) {
        result.status = PROBE_ABSENT;
        result.cure_harms = with_cure.result == FAULT_WRONG;
    } else if (fault->cure) {
        /* A shader that meets a second fault on this device needs more than its own cure. */
        result.is_covered = run_child(probe, fault, NULL).result == FAULT_RIGHT;
        result.status =
            with_cure.result == FAULT_RIGHT || result.is_covered ? PROBE_CURED : PROBE_PRESENT;
    } else {
        result.status = PROBE_PRESENT;
    }
    return result;
}

static enum exit_status report(const struct invocation *call, const struct probe_results *results)
{
    struct text text = {.arena = call->arena}, rules = {.arena = call->arena};
    const char *path = results->output;
    enum exit_status status = EXIT_DONE;

    if (cli_flag(call, "json"))
        probe_results_append_json(&text, results);
    else
        probe_results_append_table(&text, results);
    fputs(cli_string(&text), stdout);

    PROBE_FOR_EACH(result, results) {
        if (result->cure_harms)
            status = cli_error("%s breaks %s on this device", result->cure, result->name);
    }
    probe_results_append_rules(&rules, results);
    return path && !cli_write_text(path, cli_string(&rules)) ? EXIT_FAILED : status;
}

static enum exit_status examine_all(const struct invocation *call, struct probe *probe)
{
    struct probe_results results = {probe->plan, cli_flag(call, "output")};
    struct stored_probe stored = {call, probe->device_index, probe->timeout_seconds};
    size_t count = call->operand_count ? call->operand_count : fault_count;

    os_set_variable("SHADERMEND_DISABLE", NULL);
    /* Keeps the children from replacing the record of the user's last run: they cannot create their
     * state folder under a file. */
    os_set_variable(os_user_folder_variable(OS_USER_STATE), probe->program);
    os_catch_interrupts();

    for (size_t i = 0; i < count && !os_interrupted() && !probe->error; i++) {
        const struct reproducer *fault =
            call->operand_count ? fault_named(call->operands[i]) : &faults[i];

        if (fault) {
            probe_results_add(call->arena, &results, examine(probe, fault));
        } else {
            stored_probe_folder(&stored, call->operands[i], &results);
            probe->error = stored.error;
        }
    }
    stored_probe_close(&stored);
    if (os_interrupted())
        return cli_error("interrupted");
    if (probe->error)
        return cli_error("%s", probe->error);

    enum exit_status status = report(call, &results);
    return stored.has_failed ? EXIT_FAILED : status;
}

static enum exit_status probe_device(const struct invocation *call, struct probe *probe)
{
    struct device_list devices = devices_list(call->arena);
    const char *missing = devices_why_missing(call->arena, devices, probe->device_index);
    struct database database = {0};
    struct plan *plan = NULL;

    if (!devices.count)
        return cli_error("there is no device to probe: %s", devices.why_none);
    if (missing)
        return cli_error("%s", missing);
    if (!layer_enable(call->arena))
        return EXIT_FAILED;

    /* A rule that says "reproduced" must name the driver that ran. */
    call->settings->values[SETTING_AS_DRIVER] = NULL;
    os_set_variable(setting_table[SETTING_AS_DRIVER].variable, NULL);

    const struct device *device = &devices.items[probe->device_index];
    if (database_load(&database, call->settings))
        probe->plan = plan = plan_make(&database, call->settings, device, NULL);
    enum exit_status status = plan ? examine_all(call, probe) : cli_error("out of memory");
    plan_free(plan);
    database_free(&database);
    return status;
}

static enum exit_status reproduce(const struct invocation *call, unsigned device_index)
{
    const char *observed;

    if (call->operand_count != 1 || !fault_named(call->operands[0]))
        return cli_usage_error(call, "--in-process takes one fault, by its name");
    enum fault_result result =
        fault_reproduce(call->arena, fault_named(call->operands[0]), device_index, &observed);
    puts(observed);
    return (enum exit_status)result;
}

static enum exit_status refuse_name(const struct invocation *call, const char *name)
{
    struct text known = {.arena = call->arena};

    if (os_path_kind(name) != OS_PATH_MISSING)
        return cli_usage_error(call, "%s is a file; name the folder that holds a fault.json", name);
    for (size_t i = 0; i < fault_count; i++)
        text_format(&known, "%s%s", i ? ", " : "", faults[i].name);
    return cli_usage_error(call, "unknown fault '%s', and no folder has that name; there are %s",
                           name, cli_string(&known));
}

static enum exit_status run_probe(struct invocation *call)
{
    struct probe probe = {call->arena, os_own_path(call->arena), .timeout_seconds = 30};

    if (!cli_number_flag(call, "device", 0, 255, &probe.device_index) ||
        !cli_number_flag(call, "timeout", 1, 3600, &probe.timeout_seconds))
        return EXIT_USAGE;
    for (size_t i = 0; i < call->operand_count; i++) {
        if (!fault_named(call->operands[i]) && os_path_kind(call->operands[i]) != OS_PATH_FOLDER)
            return refuse_name(call, call->operands[i]);
    }
    return cli_flag(call, "in-process") ? reproduce(call, probe.device_index)
                                        : probe_device(call, &probe);
}

const struct command command_probe = {
    .name = "probe",
    .summary = "find which known faults a device has, and the rules that cure them",
    .operands = "[FAULT|FOLDER...]",
    .details =
        "Runs a small compute shader for each fault, without and with its cure. A fault is\n"
        "absent, cured (the device has it and a pass removes it), present (nothing removes\n"
        "it) or untested. Where no rule applies the cure yet, it prints one.\n"
        "A FAULT is a name from its output. A FOLDER that hunt, audit or report has written\n"
        "stands for the faults in it.",
    .example = "probe -o probed.json",
    .most_operands = OPERANDS_UNLIMITED,
    .shared_flags = FLAGS_DATABASE | FLAGS_CHOICE | FLAGS_LOG,
    .flags =
        {
            {"device", "NUMBER", "which of this machine's devices, from 0"},
            {"timeout", "SECONDS", "call a run a hang after this long (default 30)"},
            {"json", NULL, "print JSON"},
            {"output", "FILE", "write the missing rules as a rule file", 'o'},
            {"in-process", NULL, "run one fault once and in this process, as for a debugger"},
        },
    .run = run_probe,
};
