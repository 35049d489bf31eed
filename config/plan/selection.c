/* Choosing within a plan for one shader. This runs for modules that turn out to need nothing, so it
 * reads their words as they are and allocates nothing. */
#include "base/os.h"
#include "config/plan/actions.h"
#include "ir/analysis/contents.h"

/* Nothing is found out about it before a selector asks. */
struct module {
    const uint32_t *words;
    size_t size;
    uint64_t fossilize_hash;
    bool is_gathered;
    struct ir_contents contents;
};

static void start_module(struct module *module, const uint32_t *words, size_t size)
{
    module->words = words;
    module->size = size;
    module->fossilize_hash = 0;
    module->is_gathered = false;
}

static const struct ir_contents *contents_of(struct module *module)
{
    if (!module->is_gathered)
        ir_contents_gather(&module->contents, module->words, module->size);
    module->is_gathered = true;
    return &module->contents;
}

static uint64_t fossilize_hash_of(struct module *module)
{
    if (!module->fossilize_hash)
        module->fossilize_hash = hash_as_fossilize(module->words, module->size);
    return module->fossilize_hash;
}

struct candidate {
    struct module current, replaced;
    const struct shader *shader;
    uint32_t stage; /* unless it is 0, it stands for the module's */
};

static bool has_workgroup(const struct shader *shader, const struct alternative *alternative)
{
    for (uint32_t i = 0; i < shader->workgroup_count; i++) {
        const struct workgroup *workgroup = &shader->workgroups[i];

        if (alternative->workgroup.size[0]
                ? !memcmp(workgroup, &alternative->workgroup, sizeof *workgroup)
                : alternative_has_number(alternative, workgroup_invocations(workgroup)))
            return true;
    }
    return false;
}

static struct module *original_of(struct candidate *candidate)
{
    return candidate->replaced.words ? &candidate->replaced : &candidate->current;
}

static bool accepts(const struct condition *selector, const struct alternative *alternative,
                    struct candidate *candidate)
{
    struct module *current = &candidate->current, *original = original_of(candidate);

    switch (selector->key) {
    case MATCH_SHADER:
        return alternative_has_number(alternative, candidate->shader->hash);
    case MATCH_STAGE:
        return (candidate->stage ? candidate->stage : contents_of(current)->stages) &
               alternative->first;
    case MATCH_WORKGROUP_SIZE:
        return has_workgroup(candidate->shader, alternative);
    case MATCH_CAPABILITY:
        return ir_contents_has_capability(contents_of(current), (uint32_t)alternative->first);
    case MATCH_INSTRUCTION:
        return ir_contents_has_op(contents_of(current), (ir_op)alternative->first);
    case MATCH_FOSSILIZE_HASH:
        return original->words && alternative_has_number(alternative, fossilize_hash_of(original));
    default:
        return selector->is_substring
                   ? ir_contents_has_substring(contents_of(original), alternative->text)
                   : ir_contents_has_string(contents_of(original), alternative->text);
    }
}

static bool selectors_hold(const struct match *match, struct candidate *candidate)
{
    for (uint32_t i = 0; match && i < match->selector_count; i++) {
        const struct condition *selector = &match_selectors(match)[i];
        bool holds = false;

        for (uint32_t k = 0; !holds && k < selector->count; k++)
            holds = accepts(selector, &selector->alternatives[k], candidate);
        if (!holds)
            return false;
    }
    return true;
}

static bool selects(const struct action *action, struct candidate *candidate)
{
    if (!selectors_hold(action->match, candidate))
        return false;
    VECTOR_FOR_EACH(const struct match *const, exception, &action->exceptions) {
        if (selectors_hold(*exception, candidate))
            return false;
    }
    return true;
}

static bool is_taken(const struct action *action, struct candidate *candidate)
{
    VECTOR_FOR_EACH(struct action *const, skipper, &action->skippers) {
        if (selects(*skipper, candidate))
            return false;
    }
    return selects(action, candidate);
}

/* The actions that are taken for a shader, in order: a merge of the index's two lists. */
struct taken {
    action_list general, particular;
    struct candidate candidate;
};

static void start(struct taken *taken, const struct plan *plan, const struct shader *shader)
{
    const action_list *particular = map_get(&plan->actions->by_hash, shader->hash).pointer;

    taken->general = plan->actions->general;
    taken->particular = particular ? *particular : (action_list){0};
    taken->candidate.shader = shader;
    taken->candidate.stage = 0;
    start_module(&taken->candidate.current, shader->words, shader->size);
    start_module(&taken->candidate.replaced, shader->replaced_words, shader->replaced_size);
}

static const struct action *next(struct taken *taken)
{
    action_list *general = &taken->general, *particular = &taken->particular;

    while (general->count || particular->count) {
        bool is_general = !particular->count || (general->count && general->items[0]->order <
                                                                       particular->items[0]->order);
        action_list *list = is_general ? general : particular;
        const struct action *action = *list->items++;

        list->count--;
        if (is_taken(action, &taken->candidate))
            return action;
    }
    return NULL;
}

static const struct replacement *replacement_under(const struct action *action, uint64_t hash)
{
    return map_get(&action->replacements_by_hash, hash).pointer;
}

static void add_passes(struct selection *selection, const pass_choices *choices)
{
    VECTOR_FOR_EACH(const struct pass_choice, choice, choices) {
        struct pass_value *value = &selection->values[choice->index];
        /* Two rules that want different parts of one pass each get theirs. */
        bool adds = pass_registry[choice->index]->parameter.kind == PASS_PARAMETER_CHOICES;

        pass_set_add(&selection->passes, choice->index);
        value->number = choice->value.number | (adds ? value->number : 0);
        value->text = choice->value.text;
        for (unsigned i = 0; i < PASS_SIZE_LIMIT; i++) {
            if (choice->value.sizes[i])
                value->sizes[i] = choice->value.sizes[i];
        }
    }
}

/* Pyroveil names a file by its entry point if the code came with a pipeline or a shader object, but
 * only for a module that has just one. So either name stands for the same round trip. */
static const struct replacement *cached_roundtrip(const struct action *action,
                                                  struct module *module)
{
    uint64_t hash = fossilize_hash_of(module);
    const struct replacement *plain = replacement_under(action, hash);
    struct ir_raw raw = ir_raw_start(module->words, module->size);
    struct ir_raw_entry entry;

    if (plain || !ir_raw_next_entry(&raw, &entry))
        return plain;
    return replacement_under(action, replacement_key_of_entry(hash, entry.name, entry.stage));
}

static const struct replacement *replacement_for(const struct action *action,
                                                 const struct selection *so_far,
                                                 struct candidate *candidate)
{
    switch (action->replacement_key) {
    case REPLACE_BY_HASH:
        return replacement_under(action, candidate->shader->hash);
    case REPLACE_BY_SELECTORS:
        return replacement_under(action, 0);
    default:
        return !so_far->replacement && pass_set_has(&so_far->passes, PASS_INDEX_GLSL_ROUNDTRIP)
                   ? cached_roundtrip(action, original_of(candidate))
                   : NULL;
    }
}

static bool is_cached_roundtrip(const struct replacement *replacement)
{
    return replacement && replacement->key == REPLACE_ROUNDTRIP;
}

static void add_action(struct selection *selection, const struct plan *plan,
                       const struct action *action, struct candidate *candidate)
{
    const struct replacement *replacement = replacement_for(action, selection, candidate);

    add_passes(selection, &action->passes);
    for (uint32_t i = 0; i < action->polyfill_count; i++)
        selection->polyfills[selection->polyfill_count++] =
            plan->polyfills.items[action->first_polyfill + i];
    if (replacement)
        selection->replacement = replacement;
    for (unsigned i = 0; i < COMPILER_OPTION_COUNT; i++) {
        if (action->compiler.given[i]) {
            selection->compiler.given[i] = true;
            selection->compiler.values[i] = action->compiler.values[i];
        }
    }
}

void plan_select(const struct plan *plan, const struct shader *shader, struct selection *selection)
{
    struct pass_set skipped = {0};
    struct taken taken;

    *selection = (struct selection){0};
    start(&taken, plan, shader);
    for (const struct action *action; (action = next(&taken));) {
        add_action(selection, plan, action, &taken.candidate);
        pass_set_add_all(&skipped, &action->skipped);
    }
    /* The cache stands in for the pass, so it is skipped with it. */
    if (is_cached_roundtrip(selection->replacement)) {
        if (pass_set_has(&skipped, PASS_INDEX_GLSL_ROUNDTRIP))
            selection->replacement = NULL;
        pass_set_add(&skipped, PASS_INDEX_GLSL_ROUNDTRIP);
    }
    pass_set_remove_all(&selection->passes, &skipped);
    add_passes(selection, &plan->actions->mandatory);
}

struct subgroup_options plan_select_subgroups(const struct plan *plan, const struct shader *shader,
                                              enum ir_stage stage)
{
    struct subgroup_options options = {0};
    struct taken taken;

    start(&taken, plan, shader);
    taken.candidate.stage = stage;
    for (const struct action *action; (action = next(&taken));) {
        if (subgroup_options_any_given(&action->subgroups))
            options = action->subgroups;
    }
    return options;
}

bool plan_may_set_subgroups(const struct plan *plan, const struct shader *shader)
{
    struct ir_raw raw = ir_raw_start(shader->words, shader->size);
    uint32_t asked = 0;

    for (struct ir_raw_entry entry;
         plan->subgroup_rules.count && ir_raw_next_entry(&raw, &entry);) {
        if (asked & entry.stage)
            continue;
        struct subgroup_options options = plan_select_subgroups(plan, shader, entry.stage);

        if (subgroup_options_any_given(&options))
            return true;
        asked |= entry.stage;
    }
    return false;
}

static bool join_instructions(const struct plan *plan, const struct shader *shader, unsigned index,
                              struct pass_value *value, struct arena *arena)
{
    struct text joined = {.arena = arena};
    struct taken taken;

    start(&taken, plan, shader);
    for (const struct action *action; (action = next(&taken));) {
        VECTOR_FOR_EACH(const struct pass_choice, choice, &action->passes) {
            if (choice->index != index)
                continue;
            text_format(&joined, "%s%s", joined.length ? "+" : "", choice->value.text);
            value->number |= choice->value.number;
        }
    }
    value->text = text_string(&joined);
    return !joined.failed;
}

bool plan_join_instructions(const struct plan *plan, const struct shader *shader,
                            struct selection *selection, struct arena *arena)
{
    bool joined = true;

    PASS_FOR_EACH(i, &selection->passes) {
        if (selection->values[i].text && pass_takes_instructions(pass_registry[i]))
            joined &= join_instructions(plan, shader, i, &selection->values[i], arena);
    }
    return joined;
}

bool plan_may_change(const struct plan *plan, const uint32_t *words, size_t size)
{
    if ((!pass_set_is_empty(&plan->passes) || plan->polyfills.count) &&
        ir_scan(&plan->watch, words, size))
        return true;
    if (!plan->replacements.count && !plan->subgroup_rules.count)
        return false;
    if (plan->selects_workgroups) /* which only a lift tells */
        return true;

    struct shader shader = {hash_bytes(words, size), words, size};
    struct selection selection;

    plan_select(plan, &shader, &selection);
    return selection.replacement || plan_may_set_subgroups(plan, &shader);
}

static bool is_behind(const struct action *action, const struct selection *done)
{
    bool is =
        action->skips || (done->replacement &&
                          done->replacement == replacement_under(action, done->replacement->hash));

    VECTOR_FOR_EACH(const struct pass_choice, choice, &action->passes)
        is |=
            pass_set_has(&done->passes, choice->index) ||
            (choice->index == PASS_INDEX_GLSL_ROUNDTRIP && is_cached_roundtrip(done->replacement));
    for (uint32_t i = 0; i < done->polyfill_count; i++)
        is |= done->polyfills[i]->rule_id == action->rule->id;
    for (unsigned i = 0; i < COMPILER_OPTION_COUNT; i++)
        is |= action->compiler.given[i] && done->compiler.given[i];
    return is || (done->sets_subgroups && subgroup_options_any_given(&action->subgroups));
}

static bool has_emulated(const struct plan *plan, const struct selection *done)
{
    VECTOR_FOR_EACH(const struct pass_choice, choice, &plan->actions->mandatory) {
        if (pass_set_has(&done->passes, choice->index))
            return true;
    }
    return false;
}

void plan_count_hits(const struct plan *plan, const struct shader *shader,
                     const struct selection *done, atomic_uint *hits)
{
    bool emulated = has_emulated(plan, done);
    struct taken taken;

    VECTOR_FOR_EACH(struct action *const, action, &plan->actions->emulating) {
        if (emulated)
            os_count(&hits[(*action)->rule->index]);
    }
    start(&taken, plan, shader);
    for (const struct action *action; (action = next(&taken));) {
        if (!action->rule || (emulated && !feature_set_is_empty(&action->rule->emulate)))
            continue;
        if (is_behind(action, done))
            os_count(&hits[action->rule->index]);
    }
}
