/* generate_rule_table RULES.json TABLE.inc
 *
 * Reads a rule file as the layer would, and writes its rules as initialisers of `struct rule`. The
 * build runs this, so that no program has to parse the built-in rules when it starts. */
#include "base/os.h"
#include "base/text.h"
#include "config/rules/database.h"
#include "config/rules/match.h"

#include <inttypes.h>
#include <stdio.h>

/* Each of these appends one initialiser and its comma. */

static void append_string(struct text *out, const char *lead, const char *string)
{
    text_format(out, "%s%s", lead, string ? "\"" : "NULL");
    for (const char *c = string; c && *c; c++) {
        /* A question mark could start a trigraph. */
        bool is_plain = *c >= ' ' && *c <= '~' && !strchr("\"\\?", *c);
        text_format(out, is_plain ? "%c" : "\\%03o", (unsigned char)*c);
    }
    text_format(out, "%s, ", string ? "\"" : "");
}

static void append_place(struct text *out, const char *field, struct place place)
{
    if (place.file)
        text_format(out, ".%s = {DATABASE_BUILT_IN_NAME, %u}, ", field, place.line);
}

static void append_bits(struct text *out, const char *field, const uint64_t *bits, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (bits[i])
            text_format(out, ".%s.bits[%zu] = 0x%" PRIx64 ", ", field, i, bits[i]);
    }
}

static void append_version(struct text *out, const char *field, const struct version *version)
{
    text_format(out, ".%s = {{", field);
    for (size_t i = 0; i < COUNT_OF(version->fields); i++)
        text_format(out, "%uu, ", version->fields[i]);
    text_format(out, "}, %u}, ", version->count);
}

static void append_alternative(struct text *out, enum match_key key, const struct alternative *a)
{
    append_string(out, "{.text = ", a->text);
    if (a->workgroup.size[0])
        text_format(out, ".workgroup = {{%uu, %uu, %uu}}, ", a->workgroup.size[0],
                    a->workgroup.size[1], a->workgroup.size[2]);
    if (match_key_takes_versions(key)) {
        append_version(out, "from", &a->from);
        append_version(out, "below", &a->below);
    } else {
        text_format(out, ".first = %" PRIu64 "u, .last = %" PRIu64 "u, .ignored = %" PRIu64 "u",
                    a->first, a->last, a->ignored);
    }
    text_format(out, "}, ");
}

static void append_condition(struct text *out, const struct condition *condition)
{
    text_format(out, "\n        {.key = %d /* %s */, .limit = %d, .count = %u, ", condition->key,
                match_key_names[condition->key], condition->limit, condition->count);
    text_format(out, ".alternatives = (struct alternative[]){");
    for (uint32_t i = 0; i < condition->count; i++)
        append_alternative(out, condition->key, &condition->alternatives[i]);
    text_format(out, "}}, ");
}

static void append_matches(struct text *out, const char *field, const struct match *matches,
                           uint32_t count)
{
    text_format(out, ".%s = (const struct match[]){", field);
    for (const struct match *match = matches; match < matches + count; match++) {
        text_format(out, "{.count = %u, .selector_count = %u, .exception_count = %u, ",
                    match->count, match->selector_count, match->exception_count);
        text_format(out, ".conditions = (const struct condition[]){%s", match->count ? "" : "{0}");
        for (uint32_t i = 0; i < match->count; i++)
            append_condition(out, &match->conditions[i]);
        text_format(out, "}, ");
        if (match->exception_count)
            append_matches(out, "exceptions", match->exceptions, match->exception_count);
        text_format(out, "}, ");
    }
    text_format(out, "}, ");
}

/* C11 has no empty arrays, so an empty vector is left out. */
static void open_vector(struct text *out, const char *field, const char *type, uint32_t count)
{
    if (count)
        text_format(out, "\n    .%s = {.count = %u, .capacity = %u, .items = (%s[]){", field, count,
                    count, type);
}

static void close_vector(struct text *out, uint32_t count)
{
    if (count)
        text_format(out, "}}, ");
}

static void append_strings(struct text *out, const char *field, const string_list *strings)
{
    open_vector(out, field, "const char *", strings->count);
    VECTOR_FOR_EACH(const char *const, string, strings)
        append_string(out, "", *string);
    close_vector(out, strings->count);
}

static void append_passes(struct text *out, const pass_choices *passes)
{
    open_vector(out, "passes", "struct pass_choice", passes->count);
    VECTOR_FOR_EACH(const struct pass_choice, choice, passes) {
        text_format(out, "{.index = %u /* %s */, .value.number = %uu, ", choice->index,
                    pass_registry[choice->index]->name, choice->value.number);
        for (unsigned size = 0; size < PASS_SIZE_LIMIT; size++) {
            if (choice->value.sizes[size])
                text_format(out, ".value.sizes[%u] = %uu, ", size, choice->value.sizes[size]);
        }
        append_string(out, ".value.text = ", choice->value.text);
        text_format(out, "}, ");
    }
    close_vector(out, passes->count);
}

static void append_polyfills(struct text *out, const struct rule *rule)
{
    open_vector(out, "polyfills", "struct polyfill", rule->polyfills.count);
    VECTOR_FOR_EACH(const struct polyfill, polyfill, &rule->polyfills) {
        text_format(out, "{.op = %u, .types = %u, .source_size = %zu, ", polyfill->op,
                    polyfill->types, polyfill->source_size);
        text_format(out, ".input = %u, .group_operation = %u, ", polyfill->input,
                    polyfill->group_operation);
        append_string(out, ".rule_id = ", polyfill->rule_id);
        append_string(out, ".source = ", polyfill->source);
        append_place(out, "place", polyfill->place);
        text_format(out, "}, ");
    }
    close_vector(out, rule->polyfills.count);
}

static void append_actions(struct text *out, const struct rule *rule)
{
    append_passes(out, &rule->passes);
    append_bits(out, "skip.passes", rule->skip.passes.bits, COUNT_OF(rule->skip.passes.bits));
    append_strings(out, "skip.rules", &rule->skip.rules);
    append_bits(out, "emulate", rule->emulate.bits, COUNT_OF(rule->emulate.bits));
    append_bits(out, "hide_features", rule->hide_features.bits, COUNT_OF(rule->hide_features.bits));
    append_strings(out, "hide_extensions", &rule->hide_extensions);
    append_polyfills(out, rule);
    for (unsigned i = 0; i < COMPILER_OPTION_COUNT; i++) {
        if (rule->compiler.given[i])
            text_format(out, ".compiler.given[%u] = true, .compiler.values[%u] = %d, ", i, i,
                        rule->compiler.values[i]);
    }
    for (unsigned i = 0; i < SUBGROUP_OPTION_COUNT; i++) {
        if (rule->subgroups.given[i])
            text_format(out, ".subgroups.given[%u] = true, .subgroups.values[%u] = %u, ", i, i,
                        rule->subgroups.values[i]);
    }
    append_string(out, ".dump = ", rule->dump);
}

static void append_rule(struct text *out, const struct rule *rule)
{
    append_string(out, "{\n    .id = ", rule->id);
    append_string(out, "\n    .why = ", rule->why);
    append_strings(out, "links", &rule->links);
    text_format(out, "\n    .evidence = %d, .enabled = %d, .built_in = true, .index = %u, ",
                rule->evidence, rule->enabled, rule->index);
    append_place(out, "place", rule->place);
    append_place(out, "switched_at", rule->switched_at);
    append_matches(out, "match", rule->match, 1);
    append_actions(out, rule);
    text_format(out, "\n},\n");
}

static bool names_a_file(const struct rule *rule)
{
    VECTOR_FOR_EACH(const struct polyfill, polyfill, &rule->polyfills) {
        if (polyfill->file)
            return true;
    }
    return rule->replacements.count > 0;
}

/* In the form of a compiler's message, so that an editor finds the line. */
static bool report(struct place place, const char *message)
{
    fprintf(stderr, "%s: error: %s\n", place_text(place).string, message);
    return false;
}

static bool generate(struct database *database, struct place source, struct place table)
{
    struct text out = {.arena = &database->job.arena};
    bool is_sound = true;

    if (!database_add_path(database, source.file))
        return report(source, os_error_text(OS_NO_MEMORY));
    VECTOR_FOR_EACH(const struct problem, problem, &database->problems)
        is_sound = report(problem->place, problem->message);
    VECTOR_FOR_EACH(const struct problem, warning, &database->warnings)
        is_sound = report(warning->place, warning->message);

    text_format(&out, "/* Generated by config/rules/generate_rule_table.c. */\n");
    VECTOR_FOR_EACH(const struct rule *const, rule, &database->rules) {
        if (names_a_file(*rule))
            is_sound = report((*rule)->place, "a built-in rule cannot name a file");
        append_rule(&out, *rule);
    }
    if (!is_sound)
        return false;
    os_error error = out.failed ? OS_NO_MEMORY : os_write_file(table.file, out.bytes, out.length);
    return !error || report(table, os_error_text(error));
}

int main(int count, char **arguments)
{
    struct database database = {0};

    if (count != 3) {
        fputs("usage: generate_rule_table RULES.json TABLE.inc\n", stderr);
        return 2;
    }
    bool done = generate(&database, (struct place){arguments[1]}, (struct place){arguments[2]});
    database_free(&database);
    return !done;
}
