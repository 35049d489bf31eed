/* The digest of what a plan does. Rules' names and comments stay out of it, so that editing them
 * costs no player a shader cache. */
#include "base/os.h"
#include "config/plan/actions.h"

enum { REPLACEMENT_SIZE_LIMIT = 256 << 20 };

static void add_number(struct digest *digest, uint64_t number)
{
    digest_add(digest, &number, sizeof number);
}

static void add_text(struct digest *digest, const char *text)
{
    digest_add(digest, text ? text : "", text ? strlen(text) + 1 : 0);
}

static void add_selectors(struct digest *digest, const struct match *match)
{
    add_number(digest, match ? match->selector_count : 0);
    for (uint32_t i = 0; match && i < match->selector_count; i++) {
        const struct condition *selector = &match_selectors(match)[i];

        add_number(digest, (uint64_t)selector->key << 32 | selector->count);
        add_number(digest, selector->is_substring);
        for (uint32_t k = 0; k < selector->count; k++)
            add_text(digest, selector->alternatives[k].text);
    }
}

static void add_polyfill(struct digest *digest, const struct polyfill *polyfill)
{
    add_number(digest, (uint64_t)polyfill->op << 32 | polyfill->types);
    if (polyfill->input || polyfill->group_operation)
        add_number(digest, (uint64_t)polyfill->input << 32 | polyfill->group_operation);
    digest_add(digest, polyfill->source, polyfill->source_size);
}

static void add_replacement(struct digest *digest, const struct replacement *replacement)
{
    struct arena scratch = {0};
    struct os_file file;

    add_number(digest, replacement->hash);
    add_number(digest, (uint64_t)replacement->key << 32 | replacement->format);
    if (os_read_regular_file(&scratch, replacement->path, REPLACEMENT_SIZE_LIMIT, &file))
        file = (struct os_file){"", 0};
    digest_add(digest, file.bytes, file.size);
    arena_free(&scratch);
}

static void add_action(struct digest *digest, const struct plan *plan, const struct action *action)
{
    const uint32_t counts[] = {action->exceptions.count, action->skippers.count,
                               action->passes.count, action->polyfill_count,
                               action->replacement_count};

    digest_add(digest, counts, sizeof counts);
    add_selectors(digest, action->match);
    VECTOR_FOR_EACH(const struct match *const, exception, &action->exceptions)
        add_selectors(digest, *exception);
    VECTOR_FOR_EACH(struct action *const, skipper, &action->skippers)
        add_number(digest, (*skipper)->order);
    VECTOR_FOR_EACH(const struct pass_choice, choice, &action->passes) {
        add_number(digest, choice->index);
        add_text(digest, choice->value.text);
    }
    digest_add(digest, &action->skipped, sizeof action->skipped);
    digest_add(digest, &action->compiler, sizeof action->compiler);
    digest_add(digest, &action->subgroups, sizeof action->subgroups);
    for (uint32_t i = 0; i < action->polyfill_count; i++)
        add_polyfill(digest, plan->polyfills.items[action->first_polyfill + i]);
    for (uint32_t i = 0; i < action->replacement_count; i++)
        add_replacement(digest, plan->replacements.items[action->first_replacement + i]);
}

void plan_take_fingerprint(struct plan *plan)
{
    struct digest *digest = &plan->fingerprint;
    size_t size;
    const void *build_id = os_build_id(&size);

    add_text(digest, SHADERMEND_VERSION);
    digest_add(digest, build_id, size);
    VECTOR_FOR_EACH(struct action *const, action, &plan->actions->all)
        add_action(digest, plan, *action);

    /* By name, since a feature's index moves when the table is renewed. */
    for (unsigned i = 0; i < vulkan_feature_count; i++) {
        if (feature_set_has(&plan->emulated, i))
            add_text(digest, vulkan_feature_names[i]);
    }
    add_number(digest, plan->device.for_passes.conditions);

    /* Validation can put an original back, and a cached shader would never reach the dump. */
    add_number(digest, plan->settings->validate);
    add_text(digest, plan->dump_folder);
}
