/* One file: through the plan as in the layer, and then each entry point with each set of
 * specialization values. */
#include "audit/fault.h"
#include "audit/variant.h"
#include "base/hash.h"
#include "base/os.h"
#include "cli/common/audit/report.h"
#include "cli/common/files.h"
#include "cli/common/wgsl_files.h"

#include <inttypes.h>

struct shader_audit {
    struct audit_session *session;
    const struct audit_source *source;
    struct arena arena;
    struct mend_input input;
    uint64_t hash;
};

/* What the driver gets. If there is no code, the finding says why. */
struct mended {
    struct mend_input input;
    struct code code;
    struct code original; /* for WGSL, its compilation */
    struct finding finding;
};

static void check_wgsl(struct job *job, void *data)
{
    wgsl_check(job, data, &(struct wgsl_diagnostics){0});
}

/* WGSL may also fail for want of a feature or of an override's value. */
static enum verdict verdict_of_refusal(struct mend_input input)
{
    struct failure why;
    bool is_invalid = input.wgsl.text && !job_run_once(check_wgsl, &input.wgsl, &why) &&
                      why.kind == FAILURE_MALFORMED;

    return is_invalid ? VERDICT_PROGRAM : VERDICT_UNSUPPORTED;
}

/* The pass that makes an invalid module valid, or NULL. */
static const char *cover_of_invalid(struct shader_audit *audit, struct code code)
{
    static const char pass[] = "explicit-lod";
    const struct auditor *auditor = &audit->session->auditor;
    struct job job = {0};
    struct code variant = variant_with_pass(&job, auditor, code, pass, NULL);
    bool is_valid =
        variant.words && audit_validate(auditor, variant, &audit->arena, &(struct finding){0});

    job_free(&job);
    return is_valid ? pass : NULL;
}

static struct mended mend(struct shader_audit *audit, struct mend_input input)
{
    const struct auditor *auditor = &audit->session->auditor;
    struct mended mended = {input, .original = input.code};
    bool is_valid =
        input.wgsl.text || audit_validate(auditor, input.code, &audit->arena, &mended.finding);

    if (!is_valid) {
        mended.finding.cover = cover_of_invalid(audit, input.code);
        if (!mended.finding.cover)
            return mended;
    }

    struct mend_result result =
        planning_mend(&audit->session->planning, audit->source->path, input, &audit->arena);
    if (!is_valid &&
        (result.why || !audit_validate(auditor, result.code, &audit->arena, &(struct finding){0})))
        return mended;
    mended.finding = (struct finding){0};
    if (input.wgsl.text)
        mended.original = result.compiled;
    if (result.why && (input.wgsl.text || result.status == MEND_REFUSED)) {
        mended.finding = (struct finding){verdict_of_refusal(input), result.why};
    } else if (!code_equal(result.code, input.code) &&
               !audit_validate(auditor, result.code, &audit->arena, &mended.finding)) {
        mended.finding.verdict = VERDICT_UNDECIDED;
        mended.finding.why =
            cli_format(&audit->arena, "after Shadermend's own changes, %s", mended.finding.why);
    } else {
        mended.code = result.code;
    }
    return mended;
}

/* --- Results --- */

static struct audit_result *add_result(struct shader_audit *audit, const char *entry_point,
                                       enum ir_stage stage)
{
    struct audit_session *session = audit->session;
    struct arena *arena = session->call->arena;
    struct audit_result *result = cli_allocate(arena, 1, sizeof *result);

    *result =
        (struct audit_result){audit->source, audit->hash,
                              entry_point ? cli_format(arena, "%s", entry_point) : NULL, stage};
    *session->end = result;
    session->end = &result->next;
    return result;
}

static struct report *report_for(struct shader_audit *audit, const struct mended *mended)
{
    struct audit_session *session = audit->session;
    struct report *report = report_find(session, audit->hash);
    struct report_modules modules = {audit->input.wgsl, mended->original,
                                     .is_mended_audited = true};

    if (report)
        return report;
    if (!code_equal(mended->code, mended->original))
        modules.mended = mended->code;
    return report_open(session,
                       cli_path(session->call->arena, session->folder, "%016" PRIx64, audit->hash),
                       audit->source, audit->hash, &modules);
}

/* Each step is written as soon as it is done, so an interrupt loses none. */
static void follow_up(struct shader_audit *audit, struct audit_result *result,
                      const struct fault *fault, const struct mended *mended)
{
    struct audit_session *session = audit->session;
    struct report *report = report_for(audit, mended);

    result->folder = report->folder;
    report_write_readme(session, report);
    if (!fault) {
        result->cure = result->finding.cover;
    } else if (!session->is_hunt) {
        audit_say("Seeking a cure for %s, and reducing it.", audit_name_of(&audit->arena, result));
        result->cure = audit_find_cure(session, fault, result->finding.id, mended->input,
                                       session->call->arena);
    }
    if (result->cure)
        audit_write_rules(session);
    if (fault)
        report_add_fault(session, report, result, fault);
    report_write_readme(session, report);
}

static void conclude(struct shader_audit *audit, const char *entry_point, enum ir_stage stage,
                     struct finding finding, const struct mended *mended)
{
    struct audit_session *session = audit->session;
    struct audit_result *result = add_result(audit, entry_point, stage);
    uint32_t bound = mended->code.words && mended->original.words ? mended->original.words[3] : 0;

    result->finding = finding;
    result->finding.why = finding.why ? cli_format(session->call->arena, "%s", finding.why) : NULL;
    result->finding.id = finding.id < bound ? finding.id : 0;
    result->finding.fault = NULL;
    result->cure = audit->source->cure;
    if (finding.verdict != VERDICT_AGREES && !session->is_quiet)
        audit_say("%s: %s: %s", audit_name_of(&audit->arena, result),
                  verdict_names[finding.verdict], finding.why);
    if (session->folder && finding.verdict >= VERDICT_PROGRAM)
        follow_up(audit, result, finding.fault, mended);
    fault_free(finding.fault);
}

/* --- Entry points --- */

static struct specialization specialization_of(struct arena *arena,
                                               const struct dump_specialization *set)
{
    struct specialization_value *values = cli_allocate(arena, set->constant_count, sizeof *values);

    for (uint32_t i = 0; i < set->constant_count; i++) {
        values[i] = (struct specialization_value){set->constants[i].id,
                                                  MIN(set->constants[i].size, sizeof values->bits)};
        memcpy(&values[i].bits, set->constants[i].bytes, values[i].size);
    }
    return (struct specialization){values, set->constant_count};
}

/* WGSL is compiled anew for each pipeline's overrides, and a pass may freeze SPIR-V's constants. */
static struct mended mend_with_values(struct shader_audit *audit,
                                      const struct dump_specialization *set)
{
    struct wgsl_override_value *values =
        cli_allocate(&audit->arena, set->constant_count, sizeof *values);
    struct wgsl_pipeline *pipeline = cli_allocate(&audit->arena, 1, sizeof *pipeline);
    struct mend_input input = audit->input;

    for (uint32_t i = 0; i < set->constant_count; i++)
        values[i] = (struct wgsl_override_value){NULL, set->constants[i].id,
                                                 set->constants[i].bytes, set->constants[i].size};
    *pipeline = (struct wgsl_pipeline){set->entry_point, values, set->constant_count};
    input.pipeline = pipeline;
    return mend(audit, input);
}

/* The gravest verdict of any set counts, but one that agrees counts for more than one without a
 * result. */
static bool outweighs(enum verdict verdict, enum verdict earlier)
{
    if (verdict >= VERDICT_PROGRAM || earlier >= VERDICT_PROGRAM)
        return verdict > earlier;
    return verdict == VERDICT_AGREES;
}

static void audit_entry(struct shader_audit *audit, const struct mended *whole, const char *name,
                        enum ir_stage stage)
{
    static const struct dump_specialization defaults;
    struct audit_session *session = audit->session;
    const struct dump_specializations *all = audit->source->specializations;
    struct dump_specializations sets =
        all ? dump_specializations_find(*all, audit->hash, name, stage)
            : (struct dump_specializations){0};
    struct mended kept = {0};

    for (size_t i = 0; i < MAX(sets.count, 1) && kept.finding.verdict != VERDICT_DRIVER; i++) {
        bool has_overrides = sets.count && audit->input.wgsl.text;
        struct mended mended = has_overrides || (sets.count && sets.sets[i].constant_count)
                                   ? mend_with_values(audit, &sets.sets[i])
                                   : *whole;
        struct subject subject = {mended.code, name, stage,
                                  specialization_of(&audit->arena, sets.count && !has_overrides
                                                                       ? &sets.sets[i]
                                                                       : &defaults),
                                  .first_input = audit->source->input};

        if (mended.code.words)
            mended.finding = audit_subject(&session->auditor, subject, &audit->arena);
        if (mended.finding.is_stopped) {
            if (!os_interrupted())
                cli_error("%s", mended.finding.why);
            session->is_stopped = true;
            return;
        }
        if (!i || outweighs(mended.finding.verdict, kept.finding.verdict))
            kept = mended;
    }
    conclude(audit, name, stage, kept.finding, &kept);
}

/* A source whose overrides have no defaults compiles only with those of the dump. */
static size_t audit_dumped_entries(struct shader_audit *audit, const struct mended *whole)
{
    const struct dump_specializations *all = audit->source->specializations;
    size_t count = 0;

    for (size_t i = 0; all && i < all->count && !audit->session->is_stopped; i++) {
        const struct dump_specialization *set = &all->sets[i];

        if (set->hash == audit->hash &&
            dump_specializations_find(*all, set->hash, set->entry_point, set->stage).sets == set) {
            audit_entry(audit, whole, set->entry_point, set->stage);
            count++;
        }
    }
    return count;
}

static void audit_entries(struct shader_audit *audit)
{
    struct mended whole = mend(audit, audit->input);
    struct code listed = audit->input.wgsl.text ? whole.code : audit->input.code;
    struct ir_raw raw = ir_raw_start(listed.words, listed.size);
    size_t count = 0;

    for (struct ir_raw_entry entry;
         !audit->session->is_stopped && ir_raw_next_entry(&raw, &entry) &&
         strcmp(entry.name, WGSL_NO_ENTRY_POINT) != 0;
         count++)
        audit_entry(audit, &whole, entry.name, entry.stage);
    if (!count && !audit_dumped_entries(audit, &whole))
        conclude(audit, NULL, 0,
                 whole.finding.why ? whole.finding
                                   : (struct finding){VERDICT_UNSUPPORTED, "it has no entry point"},
                 &whole);
}

/* --- The file --- */

/* The layer hashes a source without the NULs that pad it, and a rule must name that hash. */
static bool read_wgsl(struct shader_audit *audit)
{
    struct wgsl_source *wgsl = &audit->input.wgsl;

    if (!wgsl_file_read(&audit->arena, audit->source->path, wgsl))
        return false;
    while (wgsl->size && !wgsl->text[wgsl->size - 1])
        wgsl->size--;
    return true;
}

static bool read_source(struct shader_audit *audit)
{
    const char *path = audit->source->path;
    struct code code;

    audit->input.code = audit->source->code;
    if (audit->input.code.words)
        return true;
    if (text_ends_with(path, ".wgsl"))
        return read_wgsl(audit);
    if (!cli_read_code(&audit->arena, path, &code))
        return false;

    /* Whatever a program has given to Vulkan gets a verdict. */
    bool is_spirv = code.size >= sizeof *code.words && code.words[0] == SpvMagicNumber;
    if (!is_spirv && hash_bytes(code.words, code.size) != audit->source->hash) {
        cli_error("%s: it is not SPIR-V, and its name does not end in .wgsl%s", path,
                  code.size && !memchr(code.words, '\0', code.size)
                      ? "; first run spirv-as on assembly, or the compiler of its language"
                      : "");
        return false;
    }
    audit->input.code = code;
    return true;
}

/* On false an error has been reported. The caller frees the arena. */
static bool open_shader(struct shader_audit *audit, struct audit_session *session,
                        const struct audit_source *source)
{
    const struct audit_device_facts *facts = audit_device_facts(session->auditor.device);

    *audit = (struct shader_audit){
        session, source,
        .input = {.target = &facts->target, .offline = true, .stage = &mend_any_stage}};
    if (source->program != session->program) {
        session->program = source->program;
        session->is_stopped = !planning_aim(&session->planning, session->call->settings,
                                            &facts->identity, source->program);
    }
    if (session->is_stopped || !read_source(audit)) {
        session->has_failed = true;
        return false;
    }

    struct mend_bytes bytes = mend_input_bytes(&audit->input);
    audit->hash = hash_bytes(bytes.bytes, bytes.size);
    return true;
}

void audit_shader(struct audit_session *session, const struct audit_source *source)
{
    struct shader_audit audit;

    if (open_shader(&audit, session, source))
        audit_entries(&audit);
    session->is_stopped |= os_interrupted();
    arena_free(&audit.arena);
}

struct code audit_read_module(struct audit_session *session, const struct audit_source *source,
                              struct arena *arena)
{
    struct shader_audit audit;
    struct mended mended =
        open_shader(&audit, session, source) ? mend(&audit, audit.input) : (struct mended){0};
    struct code code = mended.code.words ? mended.original : (struct code){0};

    if (mended.finding.why)
        audit_say("%s is left out: %s", source->path, mended.finding.why);
    if (code.words)
        code.words = memcpy(cli_allocate(arena, code.size, 1), code.words, code.size);
    arena_free(&audit.arena);
    return code;
}
