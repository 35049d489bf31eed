#include "cli/common/enabled_programs.h"

#include "base/os.h"
#include "cli/common/layer_files.h"
#include "cli/common/registration.h"

#include <string.h>

static const char *fault_of(struct arena *arena, struct installed_manifest manifest)
{
    if (manifest.error)
        return cli_format(arena, "%s: %s", manifest.path, os_error_text(manifest.error));
    if (manifest.root)
        return cli_format(arena, "%s: its \"layer\" has no \"app_keys\"", manifest.path);

    struct job job = {0};
    uint32_t line = 1;
    json_parse(&job, (char *)manifest.text, manifest.size, &line);
    const char *fault = cli_format(arena, "%s:%u: %s", manifest.path, line, job.failure.message);
    job_free(&job);
    return fault;
}

const char *enabled_programs_read(const struct installation *place, struct strings *programs)
{
    struct arena *arena = place->arena;
    struct installed_manifest manifest =
        installation_read_manifest(arena, place->implicit_folder, ENABLED_PROGRAMS_MANIFEST);

    *programs = (struct strings){0};
    JSON_FOR_EACH(key, json_member(manifest.root, "layer"), "app_keys")
        if (key->kind == JSON_STRING)
            strings_add(arena, programs, key->text);
    if (programs->count || os_path_kind(manifest.path) == OS_PATH_MISSING)
        return NULL;
    return cli_format(arena, "%s; mend or delete this list of enabled programs",
                      fault_of(arena, manifest));
}

static const char *compose(struct arena *arena, struct strings programs)
{
    struct json_writer json = {arena};

    json_open_object(&json, NULL);
    json_put_string(&json, "file_format_version", "1.2.0");
    json_open_object(&json, "layer");
    json_put_string(&json, "name", "VK_LAYER_LUNARG_override");
    json_put_string(&json, "type", "GLOBAL");
    /* The loader drops it unless the layer's own version is as high, but for the patch. */
    json_put_string(&json, "api_version", "1.4.0");
    json_put_string(&json, "implementation_version", "1");
    json_put_string(&json, "description", "Shadermend: the programs of 'shadermend enable'");
    json_put_strings(&json, "component_layers", (const char *[]){SHADERMEND_LAYER_NAME}, 1);
    json_put_strings(&json, "app_keys", programs.items, programs.count);
    json_open_object(&json, "disable_environment");
    json_put_string(&json, "SHADERMEND_DISABLE", "1");
    return cli_json(&json);
}

bool enabled_programs_write(const struct installation *place, struct strings programs)
{
    struct arena *arena = place->arena;
    const char *path = cli_path(arena, place->implicit_folder, ENABLED_PROGRAMS_MANIFEST);
    const char *text = compose(arena, programs);

    /* One without any key would be for every program. */
    if (!programs.count)
        return registration_remove(arena, place->is_for_all_users, path) &&
               installation_remove(place, path);
    return installation_write(place, path, text, strlen(text)) &&
           registration_add(arena, place->is_for_all_users, 0, path);
}

/* Launchers join a library's folder, which some keep in lower case, to a game's own path. */
static void add_lower_cases(struct arena *arena, struct strings *spellings, const char *path)
{
    struct text lower = {.arena = arena};

    for (const char *c = path; *c; c++) {
        text_format(&lower, "%c", text_lower(*c));
        if (c[1] != '\\' && c[1])
            continue;
        const char *spelling = cli_format(arena, "%s%s", cli_string(&lower), c + 1);
        strings_add_once(arena, spellings, spelling);
        /* The drive's letter may keep its case. */
        strings_add_once(arena, spellings, cli_format(arena, "%c%s", *path, spelling + 1));
    }
}

/* The loader compares bytes. Linux tells it the real path, and Windows the one that was started. */
struct strings enabled_programs_spellings(struct arena *arena, const char *program)
{
    const char *real = os_real_path(arena, program);
    struct strings spellings = {0};

    if (real)
        strings_add(arena, &spellings, real);
    if (!real || OS_WINDOWS)
        strings_add_once(arena, &spellings, cli_absolute_path(arena, program));
    if (OS_WINDOWS)
        add_lower_cases(arena, &spellings, spellings.items[spellings.count - 1]);
    return spellings;
}
