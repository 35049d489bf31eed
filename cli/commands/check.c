#include "base/os.h"
#include "cli/commands/check/polyfill.h"
#include "cli/common/dump_index.h"
#include "cli/common/files.h"
#include "cli/common/findings.h"
#include "cli/common/planning.h"
#include "cli/common/wgsl_files.h"
#include "config/rules/database.h"
#include "ir/module.h"
#include "mend/assembly.h"
#include "mend/glsl/glsl.h"

#include <stdio.h>

static void lift(struct job *job, void *data)
{
    const struct code *code = data;
    ir_lift(job, code->words, code->size);
}

static bool assemble(struct job *job, struct code *code)
{
    struct os_file text = {(char *)code->words, code->size};
    return assembly_read(cli_spirv_tools(), &job->arena, text, IR_VERSION(1, 6), code,
                         &job->failure);
}

static bool compiles(struct job *job, struct code code)
{
    struct glsl_work work = {cli_glsl_tools(), .arena = &job->arena, .why = &job->failure};
    return glsl_check(&work, (struct os_file){(char *)code.words, code.size});
}

static bool is_well_formed(struct job *job, struct code code, enum replacement_format format)
{
    if (format == REPLACEMENT_GLSL)
        return compiles(job, code);
    return (format == REPLACEMENT_SPIRV || assemble(job, &code)) && job_run(job, lift, &code);
}

/* Checks the file alone. Whether it fits the shader that it replaces can only be checked in the
 * layer. */
static bool check_shader(const char *path, enum replacement_format format, bool is_replacement)
{
    if (format == REPLACEMENT_WGSL)
        return wgsl_file_check(path, is_replacement);

    struct job job = {0};
    struct code code;
    bool good = cli_read_code(&job.arena, path, &code) && is_well_formed(&job, code, format);

    if (job.failure.kind != FAILURE_NONE)
        cli_error("%s: %s", path, job.failure.message);
    job_free(&job);
    return good;
}

/* The faults that the layer would meet only when a shader arrives. Returns how many there are. */
static unsigned check_rule(const struct rule *rule)
{
    const struct pass *one_sided = rule_one_sided_pass(rule);
    unsigned faults = 0;

    if (one_sided)
        log_write(&(struct log){.level = LOG_WARN}, LOG_WARN, RULE_ONE_SIDED_WARNING,
                  place_text(rule->place).string, rule->id, one_sided->name);
    VECTOR_FOR_EACH(const struct replacement, replacement, &rule->replacements) {
        if (os_path_kind(replacement->path) != OS_PATH_FILE) {
            cli_error("%s:%u: the replacement %s is no file", rule->place.file, replacement->line,
                      replacement->path);
            faults++;
        } else {
            faults += !check_shader(replacement->path, replacement->format, true);
        }
    }
    VECTOR_FOR_EACH(const struct polyfill, polyfill, &rule->polyfills)
        faults += !check_polyfill(polyfill);
    return faults;
}

/* Checks the rules of one file, which is among database->files. */
static unsigned check_rules_of(const struct database *database, const char *file, unsigned *count)
{
    unsigned faults = 0;

    VECTOR_FOR_EACH(const struct rule *const, rule, &database->rules) {
        *count += (*rule)->place.file == file || (*rule)->switched_at.file == file;
        if ((*rule)->place.file == file)
            faults += check_rule(*rule);
    }
    return faults;
}

/* `path` is a rule file or a folder of them. */
static bool check_rules(const struct invocation *call, struct database *database, const char *path)
{
    uint32_t first_problem = database->problems.count, first_file = database->files.count;
    uint32_t first_warning = database->warnings.count;
    unsigned faults = 0, rules = 0;

    if (!database_add_path(database, path)) {
        cli_error("%s: out of memory", path);
        return false;
    }
    if (database->files.count == first_file) {
        cli_error("%s: the folder holds no *.json", path);
        return false;
    }
    for (uint32_t i = first_problem; i < database->problems.count; i++, faults++) {
        const struct problem *problem = &database->problems.items[i];
        findings_add(LOG_ERROR, problem->place, problem->message);
    }
    for (uint32_t i = first_warning; i < database->warnings.count; i++) {
        const struct problem *warning = &database->warnings.items[i];
        findings_add(LOG_WARN, warning->place, warning->message);
    }
    for (uint32_t i = first_file; i < database->files.count; i++)
        faults += check_rules_of(database, database->files.items[i], &rules);

    if (!faults && !cli_flag(call, "json"))
        printf("%s: ok, %u rule%s\n", cli_printable(call->arena, path), rules,
               rules == 1 ? "" : "s");
    return !faults;
}

static bool check_path(const struct invocation *call, struct database *database, const char *path)
{
    enum replacement_format format;

    findings_set_file(path);
    if (!replacement_format_of(path, &format))
        return check_rules(call, database, path);
    bool good = check_shader(path, format, dump_hash_in_name(path, &(uint64_t){0}));
    if (good && !cli_flag(call, "json"))
        printf("%s: ok\n", cli_printable(call->arena, path));
    return good;
}

static enum exit_status check(struct invocation *call)
{
    struct database database = {0};
    struct settings quiet = *call->settings;
    bool good = true;

    /* The usual rules are loaded because a checked file may switch or skip them. Their own problems
     * are not reported. */
    quiet.log.level = LOG_OFF;
    if (!database_load(&database, &quiet)) {
        database_free(&database);
        return cli_error("out of memory");
    }
    findings_open(call);
    for (size_t i = 0; i < call->operand_count; i++)
        good &= check_path(call, &database, call->operands[i]);
    findings_close(stdout);
    database_free(&database);
    return good ? EXIT_DONE : EXIT_FAILED;
}

const struct command command_check = {
    .name = "check",
    .summary = "find the mistakes in rule files, WGSL and replacement shaders",
    .operands = "FILE...",
    .details =
        "A file whose name ends in .wgsl, .glsl, .spvasm or .spv is a shader, and a folder\n"
        "stands for its *.json. A rule's polyfills and replacements are checked too. Each mistake\n"
        "is reported with its file and place.",
    .example = "check ~/.config/shadermend/rules.d/my-game.json",
    .least_operands = 1,
    .most_operands = OPERANDS_UNLIMITED,
    .flags = {FINDINGS_JSON_FLAG},
    .run = check,
};
