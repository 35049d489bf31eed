#include "base/os.h"
#include "cli/check_polyfill.h"
#include "cli/command.h"
#include "cli/wgsl_files.h"
#include "config/database.h"

#include <stdio.h>

/* The faults that the layer would meet only when a shader arrives. Returns how many there are. */
static unsigned check_rule(const struct rule *rule)
{
    unsigned faults = 0;

    VECTOR_FOR_EACH(const struct replacement, replacement, &rule->replacements) {
        if (os_path_kind(replacement->path) != OS_PATH_FILE) {
            cli_error("%s:%u: the replacement %s is no file", rule->place.file, replacement->line,
                      replacement->path);
            faults++;
        } else if (replacement->format == REPLACEMENT_WGSL) {
            faults += !wgsl_file_check(replacement->path);
        }
    }
    VECTOR_FOR_EACH(const struct polyfill, polyfill, &rule->polyfills)
        faults += !check_polyfill(polyfill, rule);
    return faults;
}

/* Checks the rules of one file, which is among database->files. */
static unsigned check_rules_of(const struct database *database, const char *file, unsigned *count)
{
    unsigned faults = 0;

    VECTOR_FOR_EACH(struct rule *const, rule, &database->rules) {
        *count += (*rule)->place.file == file || (*rule)->switched_at.file == file;
        if ((*rule)->place.file == file)
            faults += check_rule(*rule);
    }
    return faults;
}

/* `path` is a rule file or a folder of them. */
static bool check_rules(struct arena *arena, struct database *database, const char *path)
{
    uint32_t first_problem = database->problems.count, first_file = database->files.count;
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
        cli_error("%s: %s", place_text(problem->place).string, problem->message);
    }
    for (uint32_t i = first_file; i < database->files.count; i++)
        faults += check_rules_of(database, database->files.items[i], &rules);

    if (!faults)
        printf("%s: ok, %u rule%s\n", cli_printable(arena, path), rules, rules == 1 ? "" : "s");
    return !faults;
}

static bool is_wgsl(const char *path)
{
    enum replacement_format format;
    return replacement_format_of(path, &format) && format == REPLACEMENT_WGSL;
}

static bool check_wgsl(struct arena *arena, const char *path)
{
    bool good = wgsl_file_check(path);

    if (good)
        printf("%s: ok\n", cli_printable(arena, path));
    return good;
}

static enum exit_status check(struct invocation *call)
{
    struct database database = {0};
    struct settings quiet = *call->settings;
    bool good = true;

    /* A file may switch or skip the rules before it, whose own problems are not the subject. */
    quiet.log.level = LOG_OFF;
    if (!database_load(&database, &quiet)) {
        database_free(&database);
        return cli_error("out of memory");
    }
    for (size_t i = 0; i < call->operand_count; i++) {
        const char *path = call->operands[i];
        good &= is_wgsl(path) ? check_wgsl(call->arena, path)
                              : check_rules(call->arena, &database, path);
    }
    database_free(&database);
    return good ? EXIT_DONE : EXIT_FAILED;
}

const struct command command_check = {
    .name = "check",
    .summary = "find the mistakes in rule files and WGSL",
    .operands = "FILE...",
    .details =
        "A file whose name ends in .wgsl is WGSL, and a folder stands for its *.json. A rule's\n"
        "polyfills are compiled too. Each mistake is reported with its file and line.",
    .example = "check ~/.config/shadermend/rules.d/my-game.json",
    .least_operands = 1,
    .most_operands = OPERANDS_UNLIMITED,
    .run = check,
};
