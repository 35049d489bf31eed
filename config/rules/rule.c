#include "config/rules/rule.h"

#include "base/names.h"
#include "base/os.h"
#include "base/parse.h"
#include "base/path.h"
#include "base/text.h"
#include "config/rules/match.h"

#include <stdio.h>

const char *const evidence_names[EVIDENCE_COUNT] = {NULL, "reproduced", "upstream", "unproven"};

const struct emulation emulations[EMULATION_COUNT] = {{"storageInputOutput16", "f16-io"}};

const char *const subgroup_option_names[SUBGROUP_OPTION_COUNT] = {"size", "full", "varying",
                                                                  "unless_required"};

struct place_text place_text(struct place place)
{
    struct place_text text;

    snprintf(text.string, sizeof text.string, place.line ? "%s:%u" : "%s", place.file, place.line);
    return text;
}

void rule_file_open(struct json_writer *json, const char *key)
{
    json_open_object(json, key);
    json_put_number(json, "format", 1);
    json_open_list(json, "rules");
}

const char *rule_dump_folder(struct arena *arena, const char *name)
{
    return path_join(arena, os_user_folder(arena, OS_USER_STATE), "shadermend/dumps/%s", name);
}

bool match_has_key(const struct match *match, enum match_key key)
{
    for (uint32_t i = 0; i < match->count; i++) {
        if (match->conditions[i].key == key)
            return true;
    }
    return false;
}

static bool has_any_selector(const struct match *match)
{
    bool has = match->selector_count;

    for (uint32_t i = 0; i < match->exception_count; i++)
        has |= match->exceptions[i].selector_count != 0;
    return has;
}

const struct pass *rule_one_sided_pass(const struct rule *rule)
{
    struct pass_set passes = rule->skip.passes;

    if (!has_any_selector(rule->match))
        return NULL;
    VECTOR_FOR_EACH(const struct pass_choice, choice, &rule->passes)
        pass_set_add(&passes, choice->index);
    for (unsigned i = 0; i < pass_count; i++) {
        if (pass_set_has(&passes, i) && pass_registry[i]->needs_both_sides)
            return pass_registry[i];
    }
    return NULL;
}

#define CLASS(name) (1u << PASS_##name)

/* Each is a part of `safe`. */
static const struct group {
    const char *name;
    unsigned classes;
} groups[] = {
    {"safe", CLASS(EXACT) | CLASS(PRECISE) | CLASS(DEFINING)},
    {"exact", CLASS(EXACT)},
    {"precise", CLASS(PRECISE)},
    {"defining", CLASS(DEFINING)},
};

/* Adds the pass of this name, or the group's passes. False if the name is neither. */
static bool add_named(struct pass_set *passes, const char *name)
{
    int pass = pass_find(name), group = names_find(NAMES_OF(groups, name), name);

    if (pass >= 0)
        pass_set_add(passes, (unsigned)pass);
    for (unsigned i = 0; group >= 0 && i < pass_count; i++) {
        if (pass_is_safe(pass_registry[i]) && groups[group].classes >> pass_registry[i]->class & 1)
            pass_set_add(passes, i);
    }
    return pass >= 0 || group >= 0;
}

static _Noreturn void fail_unknown_pass(struct job *job, const char *name)
{
    const char *known[PASS_LIMIT + COUNT_OF(groups)] = {0};

    for (unsigned i = 0; i < pass_count; i++)
        known[i] = pass_registry[i]->name;
    for (unsigned i = 0; i < COUNT_OF(groups); i++)
        known[PASS_LIMIT + i] = groups[i].name;
    names_fail(job, NAMES(known), "pass", name);
}

void pass_choices_add(struct job *job, pass_choices *choices, const char *item)
{
    char *name = job_copy(job, item, strlen(item) + 1, 1);
    const char *value = parse_split_assignment(name);
    struct pass_set passes = {0};

    if (!add_named(&passes, name))
        fail_unknown_pass(job, name);
    bool is_group = pass_find(name) < 0;
    if (value && is_group)
        job_fail(job, FAILURE_MALFORMED, "the group \"%s\" takes no value", name);

    for (unsigned i = 0; i < pass_count; i++) {
        struct pass_choice choice = {.index = i};
        char why[sizeof job->failure.message];

        if (!pass_set_has(&passes, i))
            continue;
        if (is_group)
            value = pass_registry[i]->parameter.in_safe;
        if (!pass_parse_value(pass_registry[i], value, &choice.value, why, sizeof why))
            job_fail(job, FAILURE_MALFORMED, "%s", why);
        VECTOR_PUSH(job, choices, choice);
    }
}

void pass_choice_format(struct text *text, const struct pass_choice *choice)
{
    const struct pass *pass = pass_registry[choice->index];
    unsigned listed = 0;

    text_format(text, "%s", pass->name);
    if (choice->value.text && pass->parameter.kind != PASS_PARAMETER_CHOICES)
        text_format(text, "=%s", choice->value.text);
    for (unsigned i = 0; i < pass_choice_count(&pass->parameter); i++) {
        if (choice->value.number >> i & 1)
            text_format(text, "%c%s", listed++ ? '+' : '=', pass->parameter.choices[i]);
    }
    for (unsigned i = 0; i < PASS_SIZE_LIMIT; i++) {
        if (choice->value.sizes[i])
            text_format(text, "%c%s:%u", listed++ ? '+' : '=', pass->parameter.sizes[i],
                        choice->value.sizes[i]);
    }
}

void subgroup_options_format(struct text *text, const struct subgroup_options *options)
{
    for (unsigned i = 0, listed = 0; i < SUBGROUP_OPTION_COUNT; i++) {
        if (!options->given[i])
            continue;
        text_format(text, "%s%s=", listed++ ? " " : "", subgroup_option_names[i]);
        if (i == SUBGROUP_SIZE)
            text_format(text, "%u", options->values[i]);
        else
            text_format(text, "%s", options->values[i] ? "true" : "false");
    }
}

void skip_add(struct job *job, struct skip *skip, const char *item)
{
    if (!add_named(&skip->passes, item))
        VECTOR_PUSH(job, &skip->rules, item);
}

uint64_t replacement_key_of_entry(uint64_t fossilize_hash, const char *entry_point, uint32_t stage)
{
    return hash_mix(hash_mix(fossilize_hash, hash_bytes(entry_point, strlen(entry_point))), stage);
}

bool replacement_format_of(const char *path, enum replacement_format *format)
{
    static const char *const endings[] = {
        [REPLACEMENT_SPIRV] = ".spv",
        [REPLACEMENT_ASSEMBLY] = ".spvasm",
        [REPLACEMENT_WGSL] = ".wgsl",
        [REPLACEMENT_GLSL] = ".glsl",
    };

    for (unsigned i = 0; i < COUNT_OF(endings); i++) {
        if (text_ends_with(path, endings[i])) {
            *format = i;
            return true;
        }
    }
    return false;
}
