/* The search for a fault's cure. */
#include "audit/fault.h"
#include "base/hash.h"
#include "base/os.h"
#include "cli/common/audit/session.h"
#include "cli/common/cures.h"
#include "passes/generic/generic.h"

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

struct trial audit_cure_rule(struct arena *arena, const struct audit_session *session,
                             const char *item, uint64_t hash)
{
    return (struct trial){.names = strings_of(arena, item),
                          .shaders = strings_of(arena, cli_hash(arena, hash)),
                          .keys = match_keys_of_driver(arena, &session->planning.plan->device)};
}

bool audit_cure_names_ids(const char *item)
{
    return strchr(item, '%');
}

static bool cures(const struct audit_session *session, const struct fault *fault, const char *item,
                  struct mend_input input, bool on_fresh_inputs)
{
    struct arena scratch = {0};
    struct mend_bytes bytes = mend_input_bytes(&input);
    struct trial trial =
        audit_cure_rule(&scratch, session, item, hash_bytes(bytes.bytes, bytes.size));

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

    return !audit_cure_names_ids(item) && pass_registry[index]->class != PASS_ALTERING &&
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
        if (earlier->cure && !audit_cure_names_ids(earlier->cure) &&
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
