/* Trials as rule files and as phrases. */
#include "base/os.h"
#include "cli/commands/bisect/bisect.h"

void strings_add(struct arena *arena, struct strings *strings, const char *string)
{
    if (strings->count == strings->capacity) {
        const char **items = cli_allocate(arena, strings->count * 2 + 4, sizeof *items);

        if (strings->count)
            memcpy(items, strings->items, strings->count * sizeof *items);
        *strings = (struct strings){items, strings->count, strings->count * 2 + 4};
    }
    strings->items[strings->count++] = string;
}

bool strings_has(struct strings strings, const char *string)
{
    for (size_t i = 0; i < strings.count; i++) {
        if (strcmp(strings.items[i], string) == 0)
            return true;
    }
    return false;
}

void strings_add_once(struct arena *arena, struct strings *strings, const char *string)
{
    if (!strings_has(*strings, string))
        strings_add(arena, strings, string);
}

struct strings strings_of(struct arena *arena, const char *string)
{
    struct strings strings = {0};

    strings_add(arena, &strings, string);
    return strings;
}

const char *strings_phrase(struct arena *arena, struct strings strings)
{
    enum { MOST_SHOWN = 8, SHOWN_OF_MANY = 3 };
    size_t shown = strings.count > MOST_SHOWN ? SHOWN_OF_MANY : strings.count;
    struct text phrase = {.arena = arena};

    for (size_t i = 0; i < shown; i++)
        text_format(&phrase, "%s%s",
                    !i                       ? ""
                    : i + 1 == strings.count ? " and "
                                             : ", ",
                    strings.items[i]);
    if (shown < strings.count)
        text_format(&phrase, " and %zu more", strings.count - shown);
    return cli_string(&phrase);
}

void match_keys_add(struct match_keys *keys, enum match_key key, struct strings values)
{
    if (values.count)
        keys->items[keys->count++] = (struct match_member){key, values};
}

static void put_match(struct json_writer *json, const struct trial *trial)
{
    json_open_object(json, "match");
    for (size_t i = 0; i < trial->keys.count; i++) {
        const char *key = match_key_names[trial->keys.items[i].key];
        struct strings values = trial->keys.items[i].values;

        if (values.count == 1)
            json_put_string(json, key, values.items[0]);
        else
            json_put_strings(json, key, values.items, values.count);
    }
    if (trial->shaders.count)
        json_put_strings(json, match_key_names[MATCH_SHADER], trial->shaders.items,
                         trial->shaders.count);
    json_close(json);
}

void trial_put_rule(struct json_writer *json, const struct trial *trial, const char *id,
                    const char *why)
{
    json_open_object(json, NULL);
    json_put_string(json, "id", id);
    if (why) {
        json_put_string(json, "why", why);
        json_put_string(json, "evidence", evidence_names[EVIDENCE_REPRODUCED]);
    }
    if (trial->keys.count || trial->shaders.count)
        put_match(json, trial);
    json_put_strings(json, trial->skips ? "skip" : "passes", trial->names.items,
                     trial->names.count);
    json_close(json);
}

const char *trial_file(struct arena *arena, const struct trial *trial, const char *id,
                       const char *why)
{
    struct json_writer json = {arena};

    rule_file_open(&json, NULL);
    trial_put_rule(&json, trial, id, why);
    return cli_json(&json);
}

bool trial_write_file(const char *path, const char *file)
{
    os_error error = os_write_file(path, file, strlen(file));

    if (error)
        cli_error("cannot write %s: %s", path, os_error_text(error));
    return !error;
}

bool trial_skips_device_actions(const struct trial *trial, const struct database *database)
{
    for (size_t i = 0; trial->skips && i < trial->names.count; i++) {
        const struct rule *rule = database_find(database, trial->names.items[i]);

        if (rule && (rule->hide_extensions.count || !feature_set_is_empty(&rule->hide_features) ||
                     !feature_set_is_empty(&rule->emulate)))
            return true;
    }
    return false;
}

const char *trial_phrase(struct arena *arena, const struct trial *trial)
{
    size_t count = trial->shaders.count;
    const char *where = trial->keys.count ? ", as the finished rule"
                        : count == 1
                            ? cli_format(arena, ", on the shader %s", *trial->shaders.items)
                        : count ? cli_format(arena, ", on %zu shaders", count)
                                : "";

    if (!trial->names.count)
        return "as things are";
    return cli_format(arena, "%s %s%s", trial->skips ? "without" : "with",
                      strings_phrase(arena, trial->names), where);
}
