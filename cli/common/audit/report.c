#include "cli/common/audit/report.h"

#include "audit/describe.h"
#include "base/os.h"
#include "cli/common/assembly.h"
#include "cli/common/audit/stored_fault.h"
#include "cli/common/devices.h"
#include "cli/common/dump_index.h"
#include "cli/common/files.h"
#include "cli/common/run_identity.h"

#include <stdlib.h>

struct writer {
    struct audit_session *session;
    const char *folder;
    struct text *contents; /* gets a line for each file */
    struct arena arena;
    bool has_failed;
};

static void write_file(struct writer *writer, const char *name, const char *description,
                       const void *bytes, size_t size)
{
    const char *path = cli_path(&writer->arena, writer->folder, "%s", name);
    os_error error = os_make_folder(writer->folder);

    error = error ? error : os_write_file(path, bytes, size);
    if (error && !writer->has_failed)
        cli_error("cannot write %s: %s", path, os_error_text(error));
    writer->has_failed |= error != 0;
    writer->session->has_failed |= error != 0;
    if (!error)
        run_identity_append_fact(writer->contents, name, description);
}

static void write_text(struct writer *writer, const char *name, const char *description,
                       const char *text)
{
    write_file(writer, name, description, text, strlen(text));
}

static const char *text_or_reason(struct arena *arena, const char *text, const char *why)
{
    return text ? text : cli_format(arena, "; %s\n", cli_printable(arena, why));
}

static void write_module(struct writer *writer, const char *name, const char *description,
                         struct code code)
{
    struct arena *arena = &writer->arena;
    const char *why = NULL, *assembly = assembly_of(arena, code, &why);

    write_file(writer, name, description, code.words, code.size);
    write_text(writer, cli_format(arena, "%sasm", name), "the same, as assembly",
               text_or_reason(arena, assembly, why));
}

const char *report_file_name(struct arena *arena, const char *stem, unsigned number,
                             const char *extension)
{
    return number == 1 ? cli_format(arena, "%s.%s", stem, extension)
                       : cli_format(arena, "%s-%u.%s", stem, number, extension);
}

unsigned report_file_number(const char *name, const char *stem, const char *extension)
{
    struct arena arena = {0};
    const char *dash = strchr(name, '-');
    unsigned number = dash ? (unsigned)strtoul(dash + 1, NULL, 10) : 1;
    bool is_same = !strcmp(name, report_file_name(&arena, stem, number, extension));

    arena_free(&arena);
    return is_same ? number : 0;
}

/* --- What needs no device --- */

static bool holds(const char *folder, const char *name, const void *bytes, size_t size)
{
    struct arena arena = {0};
    struct os_file file;
    bool is_same = bytes &&
                   !os_read_regular_file(&arena, cli_path(&arena, folder, "%s", name),
                                         CODE_FILE_LIMIT, &file) &&
                   file.size == size && !memcmp(file.bytes, bytes, size);

    arena_free(&arena);
    return is_same;
}

bool report_is_in(const char *folder, const struct report_modules *modules)
{
    return holds(folder, "original.spv", modules->original.words, modules->original.size) ||
           holds(folder, "original.wgsl", modules->wgsl.text, modules->wgsl.size);
}

static bool remove_file(struct writer *writer, const char *name)
{
    return !os_remove(cli_path(&writer->arena, writer->folder, "%s", name));
}

static void remove_earlier_findings(struct writer *writer)
{
    struct arena *arena = &writer->arena;

    remove_file(writer, "changes.diff");
    remove_file(writer, "mended.spv");
    remove_file(writer, "mended.spvasm");
    for (unsigned i = 1; remove_file(writer, report_file_name(arena, "reduced", i, "spvasm"));
         i++) {
        remove_file(writer, report_file_name(arena, "reduced", i, "spv"));
        remove_file(writer, report_file_name(arena, "reproduce", i, "c"));
        remove_file(writer, report_file_name(arena, "fault", i, "json"));
    }
}

static void append_validity(struct text *lines, const char *name, struct code code)
{
    static const char *const validity_texts[] = {
        [SPIRV_VALID] = "valid",
        [SPIRV_INVALID] = "not valid: ",
        [SPIRV_UNREADABLE] = "malformed, or too new for this validator: ",
    };
    struct spirv_complaint complaint;
    enum spirv_validity validity = cli_spirv_tools()->validate(code, &complaint);

    text_format(lines, "%s: %s%s\n", name, validity_texts[validity],
                cli_printable(lines->arena, complaint.message));
}

static void write_modules(struct writer *writer, const struct report_modules *modules)
{
    struct arena *arena = &writer->arena;
    struct text validation = {.arena = arena};

    text_format(&validation, "SPIRV-Tools %s, for Vulkan 1.3 with every block layout allowed\n",
                cli_spirv_tools()->version());
    write_module(writer, "original.spv",
                 modules->wgsl.text ? "that source, as Shadermend compiled it"
                                    : "the module that the program gave to Vulkan",
                 modules->original);
    append_validity(&validation, "original.spv", modules->original);
    if (modules->mended.words) {
        const char *why = NULL;
        const char *diff = assembly_diff(arena, "original.spvasm", modules->original,
                                         "mended.spvasm", modules->mended, &why);

        write_module(writer, "mended.spv",
                     modules->is_mended_audited
                         ? "the module that was audited, after Shadermend's rules"
                         : "the module that Shadermend gave to the driver in the program's run",
                     modules->mended);
        write_text(writer, "changes.diff", "from the original to the mended module",
                   text_or_reason(arena, diff, why));
        append_validity(&validation, "mended.spv", modules->mended);
    }
    write_text(writer, "validation.txt", "what SPIRV-Tools' validator says",
               cli_string(&validation));
}

static void append_changes(struct text *facts, const struct json *record)
{
    struct strings passes = {0};

    JSON_FOR_EACH(pass, record, "passes") {
        if (pass->kind == JSON_STRING)
            strings_add(facts->arena, &passes, pass->text);
    }
    run_identity_append_fact(facts, "Mended by",
                             passes.count ? strings_join(facts->arena, passes, ",") : NULL);
    run_identity_append_fact(facts, "Replaced by", json_string(record, "replacement"));
}

struct report *report_open(struct audit_session *session, const char *folder,
                           const struct audit_source *source, uint64_t hash,
                           const struct report_modules *modules)
{
    struct arena *arena = session->call->arena;
    struct report *report = cli_allocate(arena, 1, sizeof *report);
    struct writer writer = {session, folder, &report->contents};
    const char *record = audit_source_record(arena, source, modules->mended);

    *report = (struct report){folder,
                              hash,
                              record ? json_parse_text(arena, record) : NULL,
                              {.arena = arena},
                              {.arena = arena},
                              .next = session->reports};
    session->reports = report;
    run_identity_append_fact(&report->facts, "Shader", cli_hash(arena, hash));
    run_identity_append(&report->facts, report->record);
    if (dump_record_has_made(report->record, modules->mended))
        append_changes(&report->facts, report->record);

    remove_earlier_findings(&writer);
    if (modules->wgsl.text)
        write_file(&writer, "original.wgsl", "the source that the program gave to Vulkan",
                   modules->wgsl.text, modules->wgsl.size);
    if (modules->original.words)
        write_modules(&writer, modules);
    write_text(&writer, "identity.json", "what the dump knows of the shader, for programs",
               cli_format(&writer.arena, "%s\n", record ? record : "{}"));
    arena_free(&writer.arena);
    return report;
}

void report_discard(struct audit_session *session, uint64_t hash)
{
    struct report **place = &session->reports;

    while (*place && (*place)->hash != hash)
        place = &(*place)->next;
    if (!*place)
        return;

    cli_remove_folder(session->call->arena, (*place)->folder);
    *place = (*place)->next;
}

struct report *report_find(const struct audit_session *session, uint64_t hash)
{
    struct report *report = session->reports;

    while (report && report->hash != hash)
        report = report->next;
    return report;
}

/* --- Findings --- */

static void append_device(struct text *text, const struct audit_session *session)
{
    struct text device = {.arena = text->arena};

    devices_describe(&device, &audit_device_facts(session->auditor.device)->identity);
    run_identity_append_fact(text, "Audited on", cli_string(&device));
}

void report_add_fault(struct audit_session *session, struct report *report,
                      struct audit_result *result, const struct fault *fault)
{
    struct writer writer = {session, report->folder, &report->contents};
    struct arena *arena = &writer.arena;
    struct text details = {.arena = session->call->arena}, title = {.arena = arena};
    unsigned number = ++report->fault_count;
    const char *reproducer = report_file_name(arena, "reproduce", number, "c");

    describe_fault_in_full(&details, fault);
    text_format(&title, "A fault of a Vulkan driver, found by Shadermend %s.\n\n",
                SHADERMEND_VERSION);
    append_device(&title, session);
    text_format(&title, "%s", cli_string(&details));

    /* A hunt's shaders are reduced already. */
    struct reproduction reproduction =
        fault_reduce(fault, session->is_hunt ? 0 : UINT64_MAX, cli_string(&title), arena);
    struct stored_fault stored = {
        .hash = result->hash,
        .module = report_file_name(arena, "reduced", number, "spv"),
        .subject = fault->harness.subject,
        .is_failure = fault->outcome == OUTCOME_FAILS,
        .why = result->finding.why,
        .instruction = fault->instruction,
        .cure = result->cure,
    };

    stored.subject.first_input = &reproduction.input;
    write_module(&writer, stored.module,
                 os_interrupted() ? "a module that goes wrong; its reduction was interrupted"
                 : reproduction.reproducer
                     ? "the least module found that still goes wrong, with the same ids"
                     : "the whole module, since the fault did not show again",
                 reproduction.reduced);
    write_text(&writer, report_file_name(arena, "fault", number, "json"),
               "that module's input, for 'shadermend probe'", stored_fault_text(arena, &stored));
    if (reproduction.reproducer) {
        write_text(&writer, reproducer, "exits with 1 on the fault, and with 0 on a sound driver",
                   reproduction.reproducer);
        run_identity_append_fact(
            &details, "To reproduce",
            cli_format(arena,
                       OS_WINDOWS ? "gcc %s -lvulkan-1 && a.exe" : "cc %s -lvulkan -lm && ./a.out",
                       reproducer));
    }
    result->details = cli_string(&details);
    arena_free(arena);
}

static void append_result(struct text *text, const struct audit_result *result)
{
    const struct finding *finding = &result->finding;
    const struct coverage *coverage = &finding->coverage;

    text_format(text, "\n");
    run_identity_append_fact(text, "Entry point", result->entry_point);
    run_identity_append_fact(text, "Stage", result->stage ? ir_stage_name(result->stage) : NULL);
    run_identity_append_fact(text, "Verdict", verdict_names[finding->verdict]);
    if (result->details)
        text_format(text, "%s", result->details);
    else
        run_identity_append_fact(text, finding->verdict == VERDICT_PROGRAM ? "Mistake" : "Why",
                                 finding->why);
    if (finding->verdict == VERDICT_AGREES)
        run_identity_append_fact(text, "Inputs",
                                 cli_format(text->arena, "%u, which ran %u of %u blocks",
                                            coverage->inputs, coverage->visited_blocks,
                                            coverage->blocks));
    run_identity_append_fact(text, finding->verdict == VERDICT_DRIVER ? "Cured by" : "Covered by",
                             result->cure);
}

void report_conclude(struct text *text, const struct audit_session *session,
                     const struct report *report)
{
    static const char not_shown[] =
        "No fault of the driver was shown.\n\n"
        "The audit chooses its own inputs, and compares only what the specifications define. A\n"
        "glitch may come from the program's data, such as a NaN or an infinity that it makes, "
        "from\n"
        "its use of Vulkan, from another shader, or from a fault that these inputs do not reach.\n";
    struct text results = {.arena = text->arena};
    enum verdict gravest = VERDICT_AGREES;

    for (const struct audit_result *result = session->results; result; result = result->next) {
        if (result->hash == report->hash) {
            gravest = MAX(gravest, result->finding.verdict);
            append_result(&results, result);
        }
    }
    if (!results.length) {
        text_format(text,
                    "No fault of the driver was shown, since the shader was not audited: %s.\n",
                    session->why_not_audited ? cli_printable(text->arena, session->why_not_audited)
                                             : "the audit did not finish");
        return;
    }

    const struct device *device = &audit_device_facts(session->auditor.device)->identity;
    const char *other = run_identity_other_device(text->arena, report->record, device);

    text_format(text, "%s\n",
                gravest == VERDICT_DRIVER    ? "The driver gets this shader wrong.\n"
                : gravest == VERDICT_PROGRAM ? "The program has a mistake in this shader. No "
                                               "fault of the driver was shown.\n"
                                             : not_shown);
    if (other)
        text_format(text, "The audit's device is not the dump's, which is %s.\n\n",
                    cli_printable(text->arena, other));
    append_device(text, session);
    text_format(text, "%s", cli_string(&results));
}

void report_write_readme(struct audit_session *session, const struct report *report)
{
    struct writer writer = {session, report->folder};
    struct text readme = {.arena = &writer.arena};

    report_conclude(&readme, session, report);
    text_format(&readme, "\n%s\n%s\nWritten by Shadermend %s.\n", cli_string(&report->facts),
                cli_string(&report->contents), SHADERMEND_VERSION);
    write_text(&writer, "README.txt", NULL, cli_string(&readme));
    arena_free(&writer.arena);
}
