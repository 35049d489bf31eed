/* The search for a fault's cure, and fix.json. */
#include "audit/fault.h"
#include "base/hash.h"
#include "base/os.h"
#include "cli/common/audit/session.h"
#include "cli/common/cures.h"
#include "cli/common/files.h"
#include "passes/generic/generic.h"

#include <inttypes.h>

/* A name cures all of a shader's instructions of that kind, also those whose fault no input has
 * shown. Where there are more than this, that costs too much, and the one id is tried first. */
enum { FEW_INSTRUCTIONS = 16 };

struct cure_search {
    const struct audit_session *session;
    const struct fault *fault;
    ir_id id;
    struct mend_input input;
    struct arena arena;
    struct strings tried;
    const char *found;
};

static const char *hash_text(struct arena *arena, uint64_t hash)
{
    return cli_format(arena, "%016" PRIx64, hash);
}

static struct trial rule_for(struct arena *arena, const struct audit_session *session,
                             const char *item)
{
    return (struct trial){.names = strings_of(arena, item),
                          .keys = match_keys_of_driver(arena, &session->planning.plan->device)};
}

static bool names_ids(const char *item)
{
    return strchr(item, '%');
}

static bool cures(const struct audit_session *session, const struct fault *fault, const char *item,
                  struct mend_input input, bool on_fresh_inputs)
{
    struct arena scratch = {0};
    struct trial trial = rule_for(&scratch, session, item);
    struct mend_bytes bytes = mend_input_bytes(&input);

    trial.shaders = strings_of(&scratch, hash_text(&scratch, hash_bytes(bytes.bytes, bytes.size)));

    struct trial_result mended = trial_mend(session->planning.plan, &trial, input, &scratch);
    bool is_cured =
        mended.has_changed && !mended.why && fault_is_cured_by(fault, mended.code, on_fresh_inputs);
    arena_free(&scratch);
    return is_cured;
}

bool audit_cure_holds(const struct audit_session *session, const struct fault *fault,
                      const char *item)
{
    const struct subject *subject = &fault->harness.subject;
    struct mend_input input = {subject->code, .offline = true,
                               .stage = subject->specialization.count ? NULL : &mend_any_stage};

    return cures(session, fault, item, input, false);
}

/* The round trip is too slow for that. */
bool audit_cure_suits_every_shader(const char *item)
{
    int index = cli_find_pass(item);

    return !names_ids(item) && pass_registry[index]->class != PASS_ALTERING &&
           index != PASS_INDEX_GLSL_ROUNDTRIP;
}

static void try_item(struct cure_search *search, const char *item)
{
    if (search->found || strings_has(search->tried, item) || os_interrupted() ||
        (search->session->is_hunt && !audit_cure_suits_every_shader(item)))
        return;
    if (cures(search->session, search->fault, item, search->input, true))
        search->found = item;
    strings_add(&search->arena, &search->tried, item);
}

bool audit_cure_is_written_for(const char *item, ir_op op)
{
    const struct pass *pass = pass_registry[cli_find_pass(item)];

    for (unsigned i = 0; op && i < PASS_TRIGGER_LIMIT; i++) {
        if (pass->triggers[i] == op)
            return true;
    }
    return false;
}

static void try_existing_passes(struct cure_search *search)
{
    struct strings items = cures_for(&search->arena, search->fault->harness.subject.code);

    for (size_t i = 0; i < items.count; i++) {
        if (audit_cure_is_written_for(items.items[i], search->fault->instruction))
            try_item(search, items.items[i]);
    }
    if (fault_hangs(search->fault)) {
        struct strings early = cures_for_hang(&search->arena, items);

        for (size_t i = 0; i < early.count; i++)
            try_item(search, early.items[i]);
    }
    for (size_t i = 0; i < items.count; i++)
        try_item(search, items.items[i]);
}

static uint32_t count_of(const struct executable *exe, ir_op op)
{
    uint32_t count = 0;

    for (uint32_t i = 1; i < exe->steps.count; i++)
        count += exe->steps.items[i].inst->op == op;
    return count;
}

static void try_generic_passes(struct cure_search *search)
{
    const struct pass *const passes[] = {&pass_opaque, &pass_expand};
    const struct fault *fault = search->fault;
    struct arena *arena = &search->arena;
    ir_id id = search->id;

    for (size_t i = 0; id && count_of(fault->harness.exe, fault->instruction) > FEW_INSTRUCTIONS &&
                       i < COUNT_OF(passes);
         i++)
        try_item(search, cli_format(arena, "%s=%%%u", passes[i]->name, id));
    for (size_t i = 0; fault->instruction && i < COUNT_OF(passes); i++) {
        if (passes[i]->parameter.takes(fault->instruction))
            try_item(search,
                     cli_format(arena, "%s=%s", passes[i]->name, ir_op_name(fault->instruction)));
    }
    for (size_t i = 0; !search->found && !os_interrupted() && i < COUNT_OF(passes); i++) {
        const char *value = fault_narrow(fault, passes[i], arena);

        if (value)
            try_item(search, cli_format(arena, "%s=%s", passes[i]->name, value));
    }
}

const char *audit_find_cure(const struct audit_session *session, const struct fault *fault,
                            ir_id id, struct mend_input input, struct arena *arena)
{
    struct cure_search search = {session, fault, id, input};

    /* One fault of a driver mostly shows in several shaders. */
    for (const struct audit_result *earlier = session->results; earlier; earlier = earlier->next) {
        if (earlier->cure && !names_ids(earlier->cure) &&
            earlier->finding.verdict == VERDICT_DRIVER &&
            earlier->finding.instruction == fault->instruction)
            try_item(&search, earlier->cure);
    }
    if (!search.found)
        try_existing_passes(&search);
    try_generic_passes(&search);
    try_item(&search, pass_registry[PASS_INDEX_GLSL_ROUNDTRIP]->name);

    const char *cure = search.found ? cli_format(arena, "%s", search.found) : NULL;
    arena_free(&search.arena);
    return cure;
}

/* --- The rule file --- */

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
           a->finding.verdict == b->finding.verdict && (a->hash == b->hash || !names_ids(a->cure));
}

/* A fault that shows in several shaders is likely in others that the dump lacks, so a cure that
 * keeps every shader's meaning is then given to all. */
static struct named_trial rule_from(struct arena *arena, const struct audit_session *session,
                                    const struct audit_result *first)
{
    const char *hash = hash_text(arena, first->hash);
    struct named_trial rule = {rule_for(arena, session, first->cure)};

    for (const struct audit_result *result = first; result; result = result->next) {
        if (share_rule(first, result))
            strings_add_once(arena, &rule.trial.shaders, hash_text(arena, result->hash));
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
            cli_format(arena, "%s-%s", command_of(session), hash_text(arena, result->hash));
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
