/* Each reproducer runs in a child, which is this program again, since some end their process. */
#include "base/os.h"
#include "cli/commands/probe/findings.h"
#include "cli/common/devices.h"
#include "cli/common/layer_files.h"
#include "cli/common/planning.h"

#include <stdio.h>
#include <string.h>

struct probe {
    struct arena *arena;
    const char *program, *output;
    unsigned device_index, timeout_seconds;
    const struct plan *plan;
    const char *error; /* why a child could not run its shader, or NULL */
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
static struct child_result run_child(struct probe *probe, const struct fault *fault,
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

static const struct rule *find_rule(const struct probe *probe, const char *cure)
{
    int pass = cli_find_pass(cure);

    for (uint32_t i = 0; i < probe->plan->rule_count; i++) {
        const struct plan_rule *entry = &probe->plan->rules[i];
        VECTOR_FOR_EACH(const struct pass_choice, choice, &entry->rule->passes) {
            if (plan_rule_applies(entry) && (int)choice->index == pass)
                return entry->rule;
        }
    }
    return NULL;
}

static bool is_in_output(const struct probe *probe, const struct rule *rule)
{
    return rule && !rule->built_in && probe->output &&
           os_file_identity(rule->place.file) == os_file_identity(probe->output);
}

static struct finding examine(struct probe *probe, const struct fault *fault)
{
    const struct os_assignment plain[] = {{"SHADERMEND_DISABLE", "1"}, {0}};
    const struct os_assignment with_cure[] = {
        {"SHADERMEND_PASSES", fault->cure}, {"SHADERMEND_SKIP", RULES_BUILT_IN}, {0}};
    struct finding finding = {fault, run_child(probe, fault, plain), .status = FINDING_UNTESTED};

    if (finding.plain.result == FAULT_UNTESTED)
        return finding;
    if (fault->cure)
        finding.with_cure = run_child(probe, fault, with_cure);
    if (finding.plain.result == FAULT_RIGHT)
        finding.status = FINDING_ABSENT;
    else if (fault->cure && finding.with_cure.result == FAULT_RIGHT)
        finding.status = FINDING_CURED;
    else
        finding.status = FINDING_PRESENT;

    if (finding.status == FINDING_CURED) {
        bool is_covered = run_child(probe, fault, NULL).result == FAULT_RIGHT;

        finding.rule = is_covered ? find_rule(probe, fault->cure) : NULL;
        /* A second probe into the same file must not erase what the first has found. */
        finding.needs_rule = !is_covered || is_in_output(probe, finding.rule);
    }
    return finding;
}

static enum exit_status report(const struct invocation *call, const struct findings *findings)
{
    struct text text = {.arena = call->arena}, rules = {.arena = call->arena};
    const char *path = cli_flag(call, "output");
    enum exit_status status = EXIT_DONE;
    os_error error;

    if (cli_flag(call, "json"))
        findings_append_json(&text, findings);
    else
        findings_append_table(&text, findings);
    fputs(cli_string(&text), stdout);

    for (size_t i = 0; i < findings->count; i++) {
        const struct fault *fault = findings->items[i].fault;
        if (finding_cure_harms(&findings->items[i]))
            status = cli_error("%s breaks %s on this device", fault->cure, fault->name);
    }
    findings_append_rules(&rules, findings);
    const char *file = cli_string(&rules);
    if (path && (error = os_write_file(path, file, rules.length)))
        status = cli_error("cannot write %s: %s", path, os_error_text(error));
    return status;
}

static enum exit_status examine_all(const struct invocation *call, struct probe *probe)
{
    struct findings findings = {probe->plan,
                                .count = call->operand_count ? call->operand_count : fault_count};

    os_set_variable("SHADERMEND_DISABLE", NULL);
    /* Keeps the children from replacing the record of the user's last run: they cannot create their
     * state folder under a file. */
    os_set_variable("XDG_STATE_HOME", probe->program);
    os_catch_interrupts();

    findings.items = cli_allocate(call->arena, findings.count, sizeof *findings.items);
    for (size_t i = 0; i < findings.count && !os_interrupted() && !probe->error; i++)
        findings.items[i] =
            examine(probe, call->operand_count ? fault_named(call->operands[i]) : &faults[i]);
    if (os_interrupted())
        return cli_error("interrupted");
    return probe->error ? cli_error("%s", probe->error) : report(call, &findings);
}

static enum exit_status probe_device(const struct invocation *call, struct probe *probe)
{
    struct device_list devices = devices_list(call->arena);
    struct database database = {0};
    struct plan *plan = NULL;

    if (!devices.count)
        return cli_error("there is no device to probe: %s", devices.why_none);
    if (probe->device_index >= devices.count)
        return cli_error("there is no device %u: this machine has %u, counted from 0",
                         probe->device_index, devices.count);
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

    if (call->operand_count != 1)
        return cli_usage_error(call, "--in-process takes one fault");
    enum fault_result result =
        fault_reproduce(call->arena, fault_named(call->operands[0]), device_index, &observed);
    puts(observed);
    return (enum exit_status)result;
}

static enum exit_status refuse_name(const struct invocation *call, const char *name)
{
    struct text known = {.arena = call->arena};

    for (size_t i = 0; i < fault_count; i++)
        text_format(&known, "%s%s", i ? ", " : "", faults[i].name);
    return cli_usage_error(call, "unknown fault '%s'; there are %s", name, cli_string(&known));
}

static enum exit_status run_probe(struct invocation *call)
{
    struct probe probe = {call->arena, os_own_path(call->arena), cli_flag(call, "output"),
                          .timeout_seconds = 30};

    if (!cli_number_flag(call, "device", 0, 255, &probe.device_index) ||
        !cli_number_flag(call, "timeout", 1, 3600, &probe.timeout_seconds))
        return EXIT_USAGE;
    for (size_t i = 0; i < call->operand_count; i++) {
        if (!fault_named(call->operands[i]))
            return refuse_name(call, call->operands[i]);
    }
    return cli_flag(call, "in-process") ? reproduce(call, probe.device_index)
                                        : probe_device(call, &probe);
}

const struct command command_probe = {
    .name = "probe",
    .summary = "find which known faults a device has, and the rules that cure them",
    .operands = "[FAULT...]",
    .details = "Runs a small compute shader for each fault, without and with its cure. A fault is\n"
               "absent, cured (the device has it and a pass removes it), present (nothing removes\n"
               "it) or untested. Where the database misses a cure, a rule for it follows.",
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
