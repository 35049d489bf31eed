/* fix.json: a rule for each cure, and the check that they hold together. */
#include "cli/common/audit/session.h"
#include "cli/common/files.h"

#include <string.h>

const char *audit_rule_file_path(struct arena *arena, const struct audit_session *session)
{
    return cli_path(arena, session->folder, "fix.json");
}

static const char *command_of(const struct audit_session *session)
{
    return session->is_hunt ? "hunt" : "audit";
}

static bool share_rule(const struct audit_result *a, const struct audit_result *b)
{
    return a->cure && b->cure && !strcmp(a->cure, b->cure) &&
           a->finding.verdict == b->finding.verdict &&
           (a->hash == b->hash || !audit_cure_names_ids(a->cure));
}

/* A fault that shows in several shaders is likely in others that the dump lacks, so a cure that
 * keeps every shader's meaning is then given to all. */
static struct named_trial rule_from(struct arena *arena, const struct audit_session *session,
                                    const struct audit_result *first)
{
    const char *hash = cli_hash(arena, first->hash);
    struct named_trial rule = {audit_cure_rule(arena, session, first->cure, first->hash)};

    for (const struct audit_result *result = first; result; result = result->next) {
        if (share_rule(first, result))
            strings_add_once(arena, &rule.trial.shaders, cli_hash(arena, result->hash));
    }
    rule.why = cli_format(arena, "Found by shadermend %s in the shader %s%s: %s.",
                          command_of(session), hash,
                          rule.trial.shaders.count > 1
                              ? cli_format(arena, " and %zu more", rule.trial.shaders.count - 1)
                              : "",
                          first->finding.why);
    if (session->is_hunt ||
        (rule.trial.shaders.count > 1 && first->finding.verdict == VERDICT_DRIVER &&
         audit_cure_suits_every_shader(first->cure) &&
         pass_registry[cli_find_pass(first->cure)]->class <= PASS_PRECISE))
        rule.trial.shaders = (struct strings){0};
    return rule;
}

static const char *rule_file(struct arena *arena, const struct audit_session *session)
{
    size_t count = 0;

    for (const struct audit_result *result = session->results; result; result = result->next)
        count += result->cure != NULL;

    struct named_trial *rules = cli_allocate(arena, count, sizeof *rules);
    struct strings ids = {0};

    for (const struct audit_result *result = session->results; result; result = result->next) {
        const struct audit_result *first = session->results;

        while (result->cure && first != result && !share_rule(first, result))
            first = first->next;
        if (first != result || !result->cure)
            continue;

        const char *id =
            cli_format(arena, "%s-%s", command_of(session), cli_hash(arena, result->hash));
        rules[ids.count] = rule_from(arena, session, result);
        rules[ids.count].id =
            strings_has(ids, id) ? cli_format(arena, "%s-%zu", id, ids.count + 1) : id;
        strings_add(arena, &ids, rules[ids.count].id);
    }
    return trials_file(arena, rules, ids.count);
}

void audit_write_rules(struct audit_session *session)
{
    struct arena arena = {0};
    const char *path = audit_rule_file_path(&arena, session);

    /* An earlier audit's rules may be all that keeps its faults out of this one. */
    if (!session->has_rule_file && os_path_kind(path) == OS_PATH_FILE) {
        const char *aside = cli_format(&arena, "%s.previous", path);

        if (!os_rename(path, aside))
            audit_say("The earlier %s is now %s.", path, aside);
    }
    bool is_written = cli_write_text(path, rule_file(&arena, session));
    session->has_rule_file |= is_written;
    session->has_failed |= !is_written;
    arena_free(&arena);
}

static bool is_same_entry(const struct audit_result *a, const struct audit_result *b)
{
    return a->stage == b->stage && a->entry_point && b->entry_point &&
           !strcmp(a->entry_point, b->entry_point);
}

/* --only holds as before, and lets the new rules in as well. */
static bool add_written_rules(struct audit_session *again, const char *path)
{
    struct database *database = &again->planning.database;
    const char **only = &again->call->settings->values[SETTING_ONLY];

    if (!database_add_path(database, path))
        return false;
    VECTOR_FOR_EACH(const struct rule *const, rule, &database->rules) {
        if (*only && !strcmp((*rule)->place.file, path))
            *only = cli_format(again->call->arena, "%s,%s", *only, (*rule)->id);
    }
    return true;
}

void audit_check_rules(struct audit_session *session)
{
    const struct audit_device_facts *facts = audit_device_facts(session->auditor.device);
    struct invocation call = *session->call;
    struct settings settings = *call.settings;
    struct audit_session again = {&call, session->auditor, .is_quiet = true};
    bool has_taken_back = false;

    /* The first audit has said all that there is to say of the plan. */
    settings.log.level = LOG_OFF;
    call.settings = &settings;
    again.is_stopped = !planning_open(&again.planning, &call, &facts->identity) ||
                       !add_written_rules(&again, audit_rule_file_path(call.arena, session)) ||
                       !planning_aim(&again.planning, &settings, &facts->identity, NULL);
    for (struct audit_result *result = session->results; result && !again.is_stopped;
         result = result->next) {
        if (!result->cure)
            continue;
        again.results = NULL;
        again.end = &again.results;
        audit_shader(&again, result->source);
        for (const struct audit_result *now = again.results; now; now = now->next) {
            if (is_same_entry(now, result) && now->finding.verdict == result->finding.verdict &&
                now->finding.id == result->finding.id) {
                result->cure = NULL;
                has_taken_back = true;
            }
        }
    }
    planning_close(&again.planning, EXIT_USAGE);
    if (has_taken_back)
        audit_write_rules(session);
}
