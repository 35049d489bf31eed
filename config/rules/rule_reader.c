/* From the JSON of a rule to its actions. */
#include "base/glob.h"
#include "base/map.h"
#include "base/names.h"
#include "base/parse.h"
#include "base/text.h"
#include "config/rules/built_in_inputs.h"
#include "config/rules/match.h"
#include "config/rules/reader.h"
#include "ir/grammar/grammar.h"

static bool has_hashes(const struct match *match)
{
    return match_has_key(match, MATCH_SHADER) || match_has_key(match, MATCH_FOSSILIZE_HASH);
}

static void read_passes(struct reader *r, const struct json *value, struct rule *rule)
{
    READER_FOR_EACH(r, item, value) {
        uint32_t first = rule->passes.count;

        pass_choices_add(r->job, &rule->passes, reader_string(r, item));
        const struct pass_choice *choice = &rule->passes.items[first];
        const struct pass *pass = pass_registry[choice->index];

        if (pass_takes_instructions(pass) && choice->value.number && !has_hashes(rule->match))
            reader_fail(r, item,
                        "%s is given a result id, which means another instruction in each shader; "
                        "add \"shader\" to the rule's match, or name the instruction",
                        pass->name);
    }
}

static void read_skip(struct reader *r, const struct json *value, struct rule *rule)
{
    READER_FOR_EACH(r, item, value) {
        const char *name = reader_string(r, item);
        uint32_t earlier = rule->skip.rules.count;

        skip_add(r->job, &rule->skip, name);
        /* An unknown name is an error, or a misspelt skip would leave a pass or a rule in force. */
        if (rule->skip.rules.count > earlier && !glob_has_wildcard(name) &&
            !text_equal_ignoring_case(name, RULES_BUILT_IN) && !database_knows(r->database, name))
            reader_fail(r, item,
                        "\"%.80s\" is no pass or group, and no rule of this file or an earlier one",
                        name);
    }
}

static void read_emulate(struct reader *r, const struct json *value, struct rule *rule)
{
    READER_FOR_EACH(r, item, value) {
        const char *name = reader_string(r, item);

        names_require(r->job, NAMES_OF(emulations, feature), "feature to emulate", name);
        feature_set_add(&rule->emulate, vulkan_feature_require(r->job, name));
    }
}

void reader_hide_extension(struct reader *r, const struct json *value, struct rule *rule)
{
    static const char *const extensions[] = {
#include "config/identity/vulkan_extension_names.inc"
    };
    const char *name = reader_string(r, value);

    if (strpbrk(name, " ,*?"))
        reader_fail(r, value, "\"%.80s\" is no extension: give each in full, as an item of its own",
                    name);
    VECTOR_PUSH(r->job, &rule->hide_extensions, name);
    if (names_find(NAMES(extensions), name) >= 0)
        return;

    /* Only a warning, since a driver may have extensions that are newer than our table. */
    const char *nearest = names_nearest(NAMES(extensions), name);
    reader_warn(
        r, value,
        "unknown device extension \"%.80s\", which is hidden only if a driver has that very name%s",
        name, nearest ? job_format(r->job, "; did you mean \"%s\"?", nearest) : "");
}

static void read_hide(struct reader *r, const struct json *value, struct rule *rule)
{
    READER_FOR_EACH(r, item, value) {
        const char *name = reader_string(r, item);

        if (text_after(name, "VK_"))
            reader_hide_extension(r, item, rule);
        else
            feature_set_add(&rule->hide_features, vulkan_feature_require(r->job, name));
    }
}

static void read_replacement(struct reader *r, const struct json *value,
                             struct replacement replacement, struct rule *rule)
{
    replacement.path = reader_path(r, value);
    replacement.line = value->line;
    if (!replacement_format_of(replacement.path, &replacement.format))
        reader_fail(r, value, "the replacement \"%.80s\" must end in .spv, .spvasm, .wgsl or .glsl",
                    value->text);
    VECTOR_PUSH(r->job, &rule->replacements, replacement);
}

static void read_replacements_by_hash(struct reader *r, const struct json *object,
                                      struct rule *rule)
{
    struct map lines = {0};

    for (const struct json *member = object->first; member; member = member->next) {
        struct replacement replacement = {.hash = reader_hash(r, member, member->key)};
        uintptr_t *line = &map_at(r->job, &lines, replacement.hash)->number;

        if (*line)
            reader_fail(r, member, "duplicate key \"%s\"; the first is on line %u", member->key,
                        (unsigned)*line);
        *line = member->line;
        read_replacement(r, member, replacement, rule);
    }
}

static void read_replace(struct reader *r, const struct json *value, struct rule *rule)
{
    if (value->kind == JSON_OBJECT)
        read_replacements_by_hash(r, value, rule);
    else if (value->kind != JSON_STRING)
        reader_fail_kind(r, value, "a file, or an object from hashes to files");
    else if (match_has_key(rule->match, MATCH_SOURCE) || has_hashes(rule->match))
        read_replacement(r, value, (struct replacement){REPLACE_BY_SELECTORS}, rule);
    else
        reader_fail(
            r, value,
            "this one file would replace unrelated shaders; name the shader by \"source\" or "
            "\"shader\" in the rule's match, or write {\"HASH\": \"FILE\"}");
}

static uint32_t read_polyfill_types(struct reader *r, const struct json *value)
{
    /* In the order of enum polyfill_type. */
    static const char *const names[] = {"bool", "i32", "u32", "f16", "f32",
                                        "i8",   "u8",  "i16", "u16"};
    uint32_t types = value ? 0 : POLYFILL_DEFAULT_TYPES;

    READER_FOR_EACH(r, item, value)
        types |= 1u << names_require(r->job, NAMES(names), "type", reader_string(r, item));
    if (!types)
        reader_fail(r, value, "\"types\" has an empty list; leave it out to take WGSL's types");
    return types;
}

static uint32_t read_group_operation(struct reader *r, const struct json *value, ir_op op)
{
    /* In the order of SpvGroupOperation. */
    static const char *const names[] = {"Reduce", "InclusiveScan", "ExclusiveScan",
                                        "ClusteredReduce"};

    if (strncmp(ir_op_pattern(op), "ili", 3) != 0)
        reader_fail(r, value, "%s has no group operation", ir_op_name(op));
    return names_require(r->job, NAMES(names), "group operation", reader_string(r, value));
}

const char *polyfill_name(const struct polyfill *polyfill)
{
    return polyfill->input ? built_in_inputs[polyfill->input - 1].name : ir_op_name(polyfill->op);
}

static struct polyfill read_polyfill(struct reader *r, const struct json *object)
{
    enum { INSTRUCTION, BUILTIN, GROUP_OPERATION, TYPES, WGSL, WGSL_FILE };
    static const char *const keys[] = {"instruction", "builtin", "group_operation",
                                       "types",       "wgsl",    "wgsl_file"};
    const struct json *members[COUNT_OF(keys)];

    reader_members(r, object, NAMES(keys), members);
    if (!members[INSTRUCTION] && !members[BUILTIN])
        reader_fail(r, object, "a polyfill needs an \"instruction\" or a \"builtin\"");
    if (!members[WGSL] == !members[WGSL_FILE])
        reader_fail(r, object, "a polyfill needs either \"wgsl\" or \"wgsl_file\"");

    struct polyfill polyfill = {
        .op = members[INSTRUCTION] ? reader_instruction(r, members[INSTRUCTION]) : IR_OP(Load)};
    if (members[BUILTIN] && polyfill.op != IR_OP(Load))
        reader_fail(r, object, "\"builtin\" goes with no \"instruction\" but OpLoad");
    if (members[BUILTIN])
        polyfill.input = 1 + built_in_input_named(r->job, reader_string(r, members[BUILTIN]));
    if (members[GROUP_OPERATION])
        polyfill.group_operation = read_group_operation(r, members[GROUP_OPERATION], polyfill.op);
    polyfill.types = read_polyfill_types(r, members[TYPES]);
    if (members[WGSL]) {
        polyfill.source = reader_string(r, members[WGSL]);
        polyfill.source_size = strlen(polyfill.source);
    } else {
        polyfill.file = reader_path(r, members[WGSL_FILE]);
    }
    polyfill.place = (struct place){r->file, members[members[WGSL] ? WGSL : WGSL_FILE]->line};
    return polyfill;
}

static void read_polyfills(struct reader *r, const struct json *value, struct rule *rule)
{
    READER_FOR_EACH(r, item, value) {
        struct polyfill polyfill = read_polyfill(r, item);

        polyfill.rule_id = rule->id;
        VECTOR_PUSH(r->job, &rule->polyfills, polyfill);
    }
}

/* Compiler options are chosen before there is any SPIR-V, so they cannot depend on a selector that
 * reads it. */
static bool looks_into_shaders(const struct match *match)
{
    return match->count && match->conditions[match->count - 1].key > MATCH_SHADER;
}

static void read_compiler_options(struct reader *r, const struct json *object, struct rule *rule)
{
    static const char *const keys[COMPILER_OPTION_COUNT] = {[COMPILER_FLIP_Y] = "flip_y"};
    const struct json *members[COMPILER_OPTION_COUNT];
    bool too_late = looks_into_shaders(rule->match);

    reader_members(r, object, NAMES(keys), members);
    for (unsigned i = 0; i < COMPILER_OPTION_COUNT; i++) {
        rule->compiler.given[i] = members[i] != NULL;
        rule->compiler.values[i] = members[i] && reader_bool(r, members[i]);
    }
    for (uint32_t i = 0; i < rule->match->exception_count; i++)
        too_late |= looks_into_shaders(&rule->match->exceptions[i]);
    if (too_late)
        reader_fail(
            r, object,
            "\"wgsl\" applies before a shader is compiled, so only \"shader\" can select it");
}

static uint8_t read_subgroup_size(struct reader *r, const struct json *value)
{
    uint32_t size;

    if (!parse_number(reader_word(r, value), &size) || size > 128 || size & (size - 1))
        reader_fail(r, value, "\"size\" takes a power of two up to 128, or 0 to require none");
    return (uint8_t)size;
}

static void read_subgroups(struct reader *r, const struct json *object, struct rule *rule)
{
    const struct json *members[SUBGROUP_OPTION_COUNT];
    uint8_t *values = rule->subgroups.values;

    reader_members(r, object, NAMES(subgroup_option_names), members);
    for (unsigned i = 0; i < SUBGROUP_OPTION_COUNT; i++) {
        rule->subgroups.given[i] = members[i] != NULL;
        if (members[i])
            values[i] =
                i == SUBGROUP_SIZE ? read_subgroup_size(r, members[i]) : reader_bool(r, members[i]);
    }
    if (!members[SUBGROUP_SIZE] && !members[SUBGROUP_FULL] && !members[SUBGROUP_VARYING])
        reader_fail(r, object, "\"subgroups\" needs \"size\", \"full\" or \"varying\"");
    if (values[SUBGROUP_SIZE] && values[SUBGROUP_VARYING])
        reader_fail(r, object, "subgroups cannot both have a \"size\" and be \"varying\"");
}

static void read_dump(struct reader *r, const struct json *value, struct rule *rule)
{
    rule->dump = reader_string(r, value);
    if (!*rule->dump || rule->dump[strspn(rule->dump, "abcdefghijklmnopqrstuvwxyz0123456789-_")])
        reader_fail(r, value, "\"dump\" takes no path, but a name made of a-z, 0-9, - and _");
}

enum { ID, ENABLED, WHY, LINKS, EVIDENCE, MATCH, FIRST_ACTION };

static const struct {
    const char *name;
    void (*read_action)(struct reader *r, const struct json *value, struct rule *rule);
} keys[] = {
    [ID] = {"id"},
    [ENABLED] = {"enabled"},
    [WHY] = {"why"},
    [LINKS] = {"links"},
    [EVIDENCE] = {"evidence"},
    [MATCH] = {"match"},
    [FIRST_ACTION] = {"passes", read_passes},
    {"skip", read_skip},
    {"emulate", read_emulate},
    {"hide", read_hide},
    {"replace", read_replace},
    {"polyfills", read_polyfills},
    {"wgsl", read_compiler_options},
    {"subgroups", read_subgroups},
    {"dump", read_dump},
};

/* An id must be able to stand in SHADERMEND_SKIP and SHADERMEND_ONLY. */
static const char *read_id(struct reader *r, const struct json *value)
{
    const char *id = reader_string(r, value);

    if (!*id || *id == ' ' || text_ends_with(id, " ") || strpbrk(id, ",*?"))
        reader_fail(r, value,
                    "an id cannot be empty, hold a comma, * or ?, or start or end with a space");
    return id;
}

static void read_description(struct reader *r, const struct json *const *members, struct rule *rule)
{
    if (members[WHY])
        rule->why = reader_string(r, members[WHY]);
    READER_FOR_EACH(r, item, members[LINKS]) {
        const char *link = reader_string(r, item);
        VECTOR_PUSH(r->job, &rule->links, link);
    }
    if (members[EVIDENCE])
        rule->evidence = names_require(r->job, NAMES(evidence_names), "evidence",
                                       reader_string(r, members[EVIDENCE]));
}

bool reader_rule(struct reader *r, const struct json *object, struct rule *rule)
{
    const struct json *members[COUNT_OF(keys)];
    bool has_action = false;

    r->key = "rules";
    reader_members(r, object, NAMES_OF(keys, name), members);
    if (!members[ID])
        reader_fail(r, object, "a rule needs an \"id\"");
    rule->id = read_id(r, members[ID]);
    rule->place = (struct place){r->file, members[ID]->line};
    rule->enabled = !members[ENABLED] || reader_bool(r, members[ENABLED]);
    read_description(r, members, rule);
    rule->match = reader_match(r, members[MATCH]);

    for (size_t key = FIRST_ACTION; key < COUNT_OF(keys); key++) {
        if (members[key])
            keys[key].read_action(r, members[key], rule);
        has_action |= members[key] != NULL;
    }
    if (!has_action && (!members[ENABLED] || members[MATCH]))
        reader_fail(r, members[ID], "a rule needs an action, such as \"passes\" or \"skip\"");
    return has_action;
}
