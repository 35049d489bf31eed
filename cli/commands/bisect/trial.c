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

static void append_list(struct text *text, struct strings values)
{
    text_format(text, "[");
    for (size_t i = 0; i < values.count; i++) {
        text_format(text, "%s", i ? ", " : "");
        text_append_json_string(text, values.items[i]);
    }
    text_format(text, "]");
}

const char *trial_key(struct arena *arena, const char *key, struct strings values)
{
    struct text member = {.arena = arena};

    text_format(&member, "\"%s\": ", key);
    if (values.count == 1)
        text_append_json_string(&member, values.items[0]);
    else
        append_list(&member, values);
    return cli_string(&member);
}

static void append_match(struct text *file, const struct trial *trial)
{
    if (!trial->keys.count && !trial->shaders.count)
        return;
    text_format(file, "      \"match\": {");
    for (size_t i = 0; i < trial->keys.count; i++)
        text_format(file, "%s\n        %s", i ? "," : "", trial->keys.items[i]);
    if (trial->shaders.count) {
        text_format(file, "%s\n        \"shader\": ", trial->keys.count ? "," : "");
        append_list(file, trial->shaders);
    }
    text_format(file, "\n      },\n");
}

void trial_append_rule(struct text *file, const struct trial *trial, const char *id,
                       const char *why)
{
    text_format(file, "    {\n      \"id\": \"%s\",\n", id);
    if (why) {
        text_format(file, "      \"why\": ");
        text_append_json_string(file, why);
        text_format(file, ",\n      \"evidence\": \"reproduced\",\n");
    }
    append_match(file, trial);
    text_format(file, "      \"%s\": ", trial->skips ? "skip" : "passes");
    append_list(file, trial->names);
    text_format(file, "\n    }");
}

const char *trial_file(struct arena *arena, const char *rules)
{
    return cli_format(arena, "{\n  \"format\": 1,\n  \"rules\": [\n%s\n  ]\n}\n", rules);
}

bool trial_write_file(struct arena *arena, const char *path, const char *rules)
{
    const char *file = trial_file(arena, rules);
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
