#include "cli/commands/audit/summary.h"

#include "base/os.h"

#include <inttypes.h>
#include <stdio.h>

/* Of each verdict that is a finding. */
enum { LISTED_LIMIT = 20 };

static const char *shaders(struct arena *arena, size_t count)
{
    return cli_format(arena, "%zu shader%s", count, count == 1 ? "" : "s");
}

static void print_finding(const struct audit_session *session, const struct audit_result *result)
{
    struct arena arena = {0};
    const struct finding *finding = &result->finding;

    printf("  %s\n    %s\n", cli_printable(&arena, audit_name_of(&arena, result)),
           cli_printable(&arena, finding->why));
    if (finding->cover)
        printf("    The pass %s covers it up.\n", finding->cover);
    else if (result->cure)
        printf("    The pass %s cures it.\n", result->cure);
    else if (session->folder && finding->verdict == VERDICT_DRIVER)
        printf("    No cure was found%s.\n",
               session->is_stopped ? " before the audit stopped" : "");
    if (result->folder)
        printf("    For %s: %s\n",
               finding->verdict == VERDICT_DRIVER ? "the driver's vendor" : "the program's maker",
               cli_printable(&arena, result->folder));
    arena_free(&arena);
}

static void print_findings(const struct audit_session *session, enum verdict verdict, size_t count)
{
    struct arena *arena = session->call->arena;
    size_t listed = 0;

    if (!count)
        return;
    printf(verdict == VERDICT_DRIVER ? "The driver gets %s wrong:\n"
                                     : "The program itself has a mistake in %s:\n",
           shaders(arena, count));
    for (const struct audit_result *result = session->results; result; result = result->next) {
        if (result->finding.verdict == verdict && listed++ < LISTED_LIMIT)
            print_finding(session, result);
    }
    if (count > LISTED_LIMIT)
        printf("  and %zu more, which --json lists\n", count - LISTED_LIMIT);
    printf("\n");
}

static void print_next_step(const struct audit_session *session, const size_t counts[VERDICT_COUNT],
                            size_t cured)
{
    struct arena *arena = session->call->arena;

    if (cured) {
        const char *path = cli_shell_word(arena, audit_rule_file_path(arena, session));
        const char *home = os_user_folder(arena, OS_USER_CONFIGURATION);

        printf("\nTry the cure:\n  shadermend run --database %s -- PROGRAM\n",
               cli_printable(arena, path));
        if (home)
            printf("To keep it, copy that file into %s, under a name of its own.\n",
                   cli_printable(arena, cli_path(arena, home, "shadermend/rules.d")));
    } else if (!session->folder && (counts[VERDICT_DRIVER] || counts[VERDICT_PROGRAM])) {
        printf("\nWith -o FOLDER, the audit also seeks a cure and writes what a vendor needs.\n");
    } else if (!session->is_stopped && counts[VERDICT_DRIVER]) {
        printf("\n'shadermend bisect' tries passes together, and may still find a cure.\n");
    } else if (!session->is_stopped && session->results && !counts[VERDICT_PROGRAM]) {
        printf(
            "\n%s If the glitch stays, try 'shadermend bisect', which runs the program itself.\n",
            counts[VERDICT_AGREES] ? "No fault was found." : "No shader could be judged.");
    }
}

void audit_print_summary(const struct audit_session *session)
{
    size_t counts[VERDICT_COUNT] = {0}, total = 0, cured = 0;

    for (const struct audit_result *result = session->results; result; result = result->next) {
        counts[result->finding.verdict]++;
        cured += result->cure != NULL;
        total++;
    }
    print_findings(session, VERDICT_DRIVER, counts[VERDICT_DRIVER]);
    print_findings(session, VERDICT_PROGRAM, counts[VERDICT_PROGRAM]);
    printf("%s %s on %s:", session->is_stopped ? "Stopped after" : "Audited",
           shaders(session->call->arena, total),
           cli_printable(session->call->arena,
                         audit_device_facts(session->auditor.device)->identity.name));
    for (enum verdict verdict = VERDICT_COUNT; verdict--;)
        printf(" %zu %s%s", counts[verdict], verdict_names[verdict], verdict ? "," : ".\n");
    if (session->dumps_device)
        printf("That is not the dump's device, which is %s.\n",
               cli_printable(session->call->arena, session->dumps_device));
    print_next_step(session, counts, cured);
}

static void put_result(struct json_writer *json, const struct audit_result *result)
{
    const struct finding *finding = &result->finding;
    const struct coverage *coverage = &finding->coverage;

    json_open_object(json, NULL);
    json_put_string(json, "file", result->source->path);
    json_put_format(json, "hash", "%016" PRIx64, result->hash);
    json_put_string(json, "entry", result->entry_point);
    json_put_string(json, "stage", result->stage ? ir_stage_name(result->stage) : NULL);
    json_put_string(json, "verdict", verdict_names[finding->verdict]);
    json_put_string(json, "why", finding->why);
    json_put_string(json, "instruction",
                    finding->instruction ? ir_op_name(finding->instruction) : NULL);
    if (finding->id)
        json_put_number(json, "id", finding->id);
    else
        json_put_string(json, "id", NULL);
    json_put_string(json, "cure", result->cure ? result->cure : finding->cover);
    json_open_object(json, "coverage");
    json_put_number(json, "inputs", coverage->inputs);
    json_put_number(json, "blocks", coverage->blocks);
    json_put_number(json, "blocks_run", coverage->visited_blocks);
    json_put_number(json, "outputs", coverage->outputs);
    json_put_number(json, "outputs_compared", coverage->compared_outputs);
    json_close(json);
    json_close(json);
}

void audit_print_json(const struct audit_session *session)
{
    struct audit_device_usage usage = audit_device_usage(session->auditor.device);
    struct os_usage own = os_own_usage();
    struct json_writer json = {session->call->arena};

    json_open_object(&json, NULL);
    json_put_bool(&json, "complete", !session->is_stopped && !session->has_failed);
    json_open_list(&json, "shaders");
    for (const struct audit_result *result = session->results; result; result = result->next)
        put_result(&json, result);
    json_close(&json);

    json_open_object(&json, "usage");
    json_put_number(&json, "audit_milliseconds", (uint64_t)(own.processor_seconds * 1000));
    json_put_number(&json, "device_milliseconds",
                    (uint64_t)(audit_device_seconds(session->auditor.device) * 1000));
    json_put_number(&json, "compile_milliseconds",
                    (uint64_t)((usage.compile_seconds + usage.first_run_seconds) * 1000));
    json_put_number(&json, "audit_peak_bytes", own.peak_memory);
    json_put_number(&json, "device_peak_bytes", usage.peak_memory);
    fputs(cli_json(&json), stdout);
}
