#include "cli/common/audit/printing.h"

#include "base/os.h"
#include "cli/frame/shell.h"

#include <inttypes.h>
#include <stdio.h>

void audit_print_finding(const struct audit_session *session, const struct audit_result *result)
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

void audit_print_use_of_rules(const struct audit_session *session)
{
    struct arena *arena = session->call->arena;
    const char *path = shell_word(arena, audit_rule_file_path(arena, session));
    const char *home = database_user_folder(arena);

    printf("\nTry the cure:\n  shadermend run --database %s -- PROGRAM\n",
           cli_printable(arena, path));
    if (home)
        printf("To keep it, copy that file into %s, under a name of its own.\n",
               cli_printable(arena, home));
}

void audit_open_result(struct json_writer *json, const struct audit_result *result)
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
}

void audit_put_usage(struct json_writer *json, const struct audit_session *session)
{
    struct audit_device_usage usage = audit_device_usage(session->auditor.device);
    struct os_usage own = os_own_usage();

    json_open_object(json, "usage");
    json_put_number(json, "audit_milliseconds", (uint64_t)(own.processor_seconds * 1000));
    json_put_number(json, "device_milliseconds",
                    (uint64_t)(audit_device_seconds(session->auditor.device) * 1000));
    json_put_number(json, "compile_milliseconds",
                    (uint64_t)((usage.compile_seconds + usage.first_run_seconds) * 1000));
    json_put_number(json, "audit_peak_bytes", own.peak_memory);
    json_put_number(json, "device_peak_bytes", usage.peak_memory);
    json_close(json);
}
