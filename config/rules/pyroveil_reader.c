/* From a pyroveil.json to rules, by Pyroveil's layer/pyroveil.cpp. Any one key of an entry of
 * `matches` suffices there, whereas all of ours must hold, so each key becomes a rule. */
#include "base/hash.h"
#include "base/parse.h"
#include "base/path.h"
#include "config/rules/match.h"
#include "config/rules/reader.h"
#include "ir/grammar/grammar.h"

/* --- The keys of an entry --- */

static struct condition condition_of(struct reader *r, enum match_key key,
                                     struct alternative alternative)
{
    return (struct condition){
        key, .count = 1, .alternatives = job_copy(r->job, &alternative, 1, sizeof alternative)};
}

static struct condition condition_of_number(struct reader *r, enum match_key key, const char *text,
                                            uint64_t number)
{
    return condition_of(r, key, (struct alternative){text, .first = number, .last = number});
}

static void round_trip_where(struct reader *r, const struct condition *selectors, uint32_t count,
                             struct rule *rule)
{
    struct match match = {job_copy(r->job, selectors, count, sizeof *selectors), count, count};

    rule->match = job_copy(r->job, &match, 1, sizeof match);
    pass_choices_add(r->job, &rule->passes, pass_registry[PASS_INDEX_GLSL_ROUNDTRIP]->name);
}

static void read_string_search(struct reader *r, const struct json *value, struct rule *rule)
{
    const char *part = reader_string(r, value);
    struct condition source = condition_of(r, MATCH_SOURCE, (struct alternative){.text = part});

    if (!*part)
        reader_fail(r, value, "\"%s\" is empty, which matches no shader", value->key);
    source.is_substring = true;
    round_trip_where(r, &source, 1, rule);
}

/* NVIDIA's and the common mesh shaders share their stages, but not their capability. */
static const char *capability_of_model(uint32_t model)
{
    if (model == SpvExecutionModelTaskNV || model == SpvExecutionModelMeshNV)
        return "MeshShadingNV";
    return model == SpvExecutionModelTaskEXT || model == SpvExecutionModelMeshEXT ? "MeshShadingEXT"
                                                                                  : NULL;
}

static void read_execution_model(struct reader *r, const struct json *value, struct rule *rule)
{
    struct condition selectors[2];
    uint32_t model;

    if (value->kind != JSON_NUMBER)
        reader_fail_kind(r, value, "a number");
    if (!parse_number(value->text, &model) || ir_stage_of_model(model) == IR_STAGE_OTHER)
        reader_fail(r, value, "%.40s is no execution model of Vulkan, such as 4 for Fragment",
                    value->text);
    enum ir_stage stage = ir_stage_of_model(model);
    const char *capability = capability_of_model(model);

    selectors[0] = condition_of_number(r, MATCH_STAGE, ir_stage_name(stage), stage);
    if (capability)
        selectors[1] = condition_of_number(r, MATCH_CAPABILITY, capability,
                                           (uint64_t)ir_capability_named(capability));
    round_trip_where(r, selectors, capability ? 2 : 1, rule);
}

/* Leading zeros may be left out. */
static uint64_t read_short_hash(struct reader *r, const struct json *value)
{
    const char *text = reader_string(r, value), *digits = text_after(text, "0x");
    size_t length = strlen(digits = digits ? digits : text);
    char padded[] = "0000000000000000";
    uint64_t hash;

    if (length && length < sizeof padded) {
        memcpy(padded + sizeof padded - 1 - length, digits, length);
        if (parse_hash(padded, &hash))
            return hash;
    }
    reader_fail(r, value, "\"%.80s\" is no hash, which has up to 16 hexadecimal digits", text);
}

static void read_hash(struct reader *r, const struct json *value, struct rule *rule)
{
    uint64_t hash = read_short_hash(r, value);
    struct condition one =
        condition_of_number(r, MATCH_FOSSILIZE_HASH, reader_string(r, value), hash);

    round_trip_where(r, &one, 1, rule);
}

static void read_hash_range(struct reader *r, const struct json *value, struct rule *rule)
{
    if (value->kind != JSON_LIST || reader_count(r, value) != 2)
        reader_fail(r, value, "\"%s\" takes a list of two hashes, the first and the last",
                    value->key);
    const struct json *first = value->first, *last = first->next;
    struct alternative range = {.first = read_short_hash(r, first)};

    range.last = read_short_hash(r, last);
    range.text = job_format(r->job, "from %s to %s", first->text, last->text);
    if (range.last < range.first)
        reader_fail(r, value, "nothing is %s", range.text);
    struct condition within = condition_of(r, MATCH_FOSSILIZE_HASH, range);
    round_trip_where(r, &within, 1, rule);
}

/* --- The keys of the file --- */

static void read_extensions(struct reader *r, const struct json *value, struct rule *rule)
{
    READER_FOR_EACH(r, item, value)
        reader_hide_extension(r, item, rule);
}

static void read_cache(struct reader *r, const struct json *value, struct rule *rule)
{
    rule->roundtrip_cache = reader_path(r, value);
}

/* HASH.spv, or HASH.ENTRY.STAGE.spv with the number of a VkShaderStageFlagBits. HASH.orig.spv is
 * what went into the round trip. */
static bool parse_cache_name(struct job *job, const char *name, uint64_t *key)
{
    char *hash = job_copy(job, name, strlen(name) + 1, 1), *ending = strrchr(hash, '.');
    uint32_t stage_bit;

    if (!ending || !text_equal_ignoring_case(ending, ".spv"))
        return false;
    *ending = '\0';
    char *entry = strchr(hash, '.'), *stage = strrchr(hash, '.');
    if (!entry)
        return parse_hash(hash, key);
    *entry = *stage = '\0';
    if (entry == stage || !parse_hash(hash, key) || !parse_number(stage + 1, &stage_bit))
        return false;
    *key = replacement_key_of_entry(*key, entry + 1, stage_bit);
    return true;
}

void reader_pyroveil_cached_file(struct reader *r, const char *name, struct rule *rule)
{
    struct replacement cached = {REPLACE_ROUNDTRIP, .format = REPLACEMENT_SPIRV,
                                 .line = rule->place.line};

    if (!parse_cache_name(r->job, name, &cached.hash))
        return;
    cached.path = job_checked(r->job, path_join(&r->job->arena, rule->roundtrip_cache, "%s", name));
    VECTOR_PUSH(r->job, &rule->replacements, cached);
}

/* --- The file --- */

struct key {
    const char *name;
    void (*read)(struct reader *r, const struct json *value, struct rule *rule); /* or NULL */
};

/* The cache comes last, since it serves the rules before it. */
static const struct key file_keys[] = {
    {"version"},
    {"type"},
    {"matches"},
    {"disabledExtensions", read_extensions},
    {"roundtripCache", read_cache},
};

static const struct key entry_keys[] = {
    {"action"},
    {"opStringSearch", read_string_search},
    {"spirvExecutionModel", read_execution_model},
    {"fossilizeModuleHash", read_hash},
    {"fossilizeModuleHashRange", read_hash_range},
};

static const struct key action_keys[] = {{"glsl-roundtrip"}};

/* Pyroveil passes over them in silence. */
static void warn_of_other_keys(struct reader *r, const struct json *object, struct names keys)
{
    if (object->kind != JSON_OBJECT)
        reader_fail_kind(r, object, "an object");
    for (const struct json *member = object->first; member; member = member->next) {
        int index = names_find(keys, member->key);
        const char *nearest =
            index < 0 ? names_nearest(keys, member->key) : names_at(keys, (size_t)index);

        if (!nearest)
            reader_warn(r, member, "the unknown key \"%.80s\" is ignored", member->key);
        else if (strcmp(nearest, member->key) != 0)
            reader_warn(r, member, "the unknown key \"%.80s\" is ignored; did you mean \"%s\"?",
                        member->key, nearest);
        else if (member != json_member(object, nearest))
            reader_warn(r, member, "the duplicate key \"%s\" is ignored", member->key);
    }
}

static void add_parts(struct reader *r, const struct json *object, const struct key *keys,
                      size_t count, pyroveil_parts *parts)
{
    for (const struct key *key = keys; key < keys + count; key++) {
        const struct json *member = json_member(object, key->name);

        if (member && key->read)
            VECTOR_PUSH(r->job, parts, (struct pyroveil_part){member, key->read});
    }
}

static void add_entry(struct reader *r, const struct json *entry, pyroveil_parts *parts)
{
    const struct json *action = json_member(entry, "action");
    const struct json *round_trip = json_member(action, "glsl-roundtrip");
    uint32_t earlier = parts->count;

    if (entry->kind != JSON_OBJECT)
        reader_fail(r, entry, "each item of \"matches\" is an object");
    warn_of_other_keys(r, entry, NAMES_OF(entry_keys, name));
    if (action)
        warn_of_other_keys(r, action, NAMES_OF(action_keys, name));
    if (round_trip && !reader_bool(r, round_trip))
        return;
    if (round_trip)
        add_parts(r, entry, entry_keys, COUNT_OF(entry_keys), parts);
    if (parts->count == earlier)
        reader_warn(r, entry, "this match does nothing, since it has no %s",
                    round_trip ? "key that selects shaders" : "action \"glsl-roundtrip\"");
}

bool reader_is_pyroveil(const struct json *root)
{
    const char *type = json_string(root, "type");

    if (type && !strcmp(type, "pyroveil"))
        return true;
    /* One with a mistake in its type should still hear of that, and not of our keys. */
    return json_member(root, "matches") && !json_member(root, "rules");
}

pyroveil_parts reader_pyroveil_head(struct reader *r, const struct json *root)
{
    const struct json *type = json_member(root, "type"), *version = json_member(root, "version");
    const struct json *matches = json_member(root, "matches");
    pyroveil_parts parts = {0};

    if (!type || strcmp(reader_string(r, type), "pyroveil") != 0)
        reader_fail(r, type ? type : root, "a file of Pyroveil's needs \"type\": \"pyroveil\"");
    if (!version || version->kind != JSON_NUMBER || strcmp(version->text, "2") != 0)
        reader_fail(r, version ? version : root, "a file of Pyroveil's needs \"version\": 2");
    warn_of_other_keys(r, root, NAMES_OF(file_keys, name));
    if (!matches)
        reader_fail(r, root,
                    "a file of Pyroveil's needs a list of \"matches\", if only an empty one");
    if (matches->kind != JSON_LIST)
        reader_fail_kind(r, matches, "a list");

    READER_FOR_EACH(r, entry, matches)
        add_entry(r, entry, &parts);
    add_parts(r, root, file_keys, COUNT_OF(file_keys), &parts);
    return parts;
}

void reader_pyroveil_rule(struct reader *r, struct pyroveil_part part, struct rule *rule)
{
    rule->id = job_format(r->job, "pyroveil-%u", ++r->database->pyroveil_rule_count);
    rule->why = job_format(r->job, "Pyroveil's \"%s\".", part.member->key);
    rule->place = (struct place){r->file, part.member->line};
    rule->enabled = true;
    rule->match = reader_match(r, NULL);
    part.read(r, part.member, rule);
}
