/* What a search that has ended prints. */
#include "cli/commands/bisect/bisect.h"
#include "cli/common/files.h"
#include "cli/frame/shell.h"
#include "ir/raw.h"

#include <stdio.h>

/* "HASH fragment water.frag" */
static const char *describe(const struct bisect *bisect, const struct dumped_shader *dumped)
{
    struct shader shader = dumped_shaders_read(bisect, dumped, bisect->arena);
    struct ir_raw words = ir_raw_start(shader.words, shader.size);
    struct text line = {.arena = bisect->arena};
    const char *name = selector_source_name(shader);
    struct ir_raw_entry entry;

    text_format(&line, "%s", dumped->hash_text);
    if (ir_raw_next_entry(&words, &entry))
        text_format(&line, " %s", ir_stage_name(entry.stage));
    if (name)
        text_format(&line, " %s", name);
    return cli_printable(bisect->arena, cli_string(&line));
}

/* A rule that puts HASH.glsl beside it in the shader's place. */
static const char *editing_rule(struct arena *arena, const char *hash)
{
    struct json_writer json = {arena};

    rule_file_open(&json, NULL);
    json_open_object(&json, NULL);
    json_put_format(&json, "id", "edited-%s", hash);
    json_open_object(&json, "replace");
    json_put_format(&json, hash, "%s.glsl", hash);
    return cli_json(&json);
}

/* The dump goes with the search, so the shader is copied out of it. */
static bool save(const struct bisect *bisect, const char *folder,
                 const struct dumped_shader *dumped)
{
    struct arena *arena = bisect->arena;
    struct shader shader = dumped_shaders_read(bisect, dumped, arena);
    const char *path = cli_path(arena, folder, "%s.spv", dumped->hash_text);

    os_make_folder(folder);
    return cli_write_file(path, shader.words, shader.size) &&
           cli_write_text(cli_path(arena, folder, "%s.json", dumped->hash_text),
                          editing_rule(arena, dumped->hash_text));
}

static const char *quoted_path(struct arena *arena, const char *folder, const char *hash,
                               const char *ending)
{
    return shell_word(arena, cli_path(arena, folder, "%s.%s", hash, ending));
}

static void say_next_commands(const struct bisect *bisect, const char *folder, const char *hash)
{
    struct arena *arena = bisect->arena;
    const char *show =
        cli_format(arena, "shadermend show %s", quoted_path(arena, folder, hash, "spv"));
    const char *replacements = bisect->call->settings->values[SETTING_REPLACE];
    const char *rules = database_user_folder(arena);

    bisect_say(bisect, "to read it, type: %s", show);
    if (replacements) {
        bisect_say(bisect, "to make a copy that you can edit, type: %s > %s", show,
                   quoted_path(arena, replacements, hash, "glsl"));
    } else if (rules) {
        const char *home = shell_word(arena, rules);

        bisect_say(bisect, "to make a copy that you can edit, type: %s %s > %s && %s %s %s",
                   cli_format(arena, OS_WINDOWS ? "mkdir %s 2>nul &" : "mkdir -p %s &&", home),
                   show, quoted_path(arena, rules, hash, "glsl"), SHELL_COPY,
                   quoted_path(arena, folder, hash, "json"), home);
    }
    bisect_say(bisect, "the program gets that copy each time you save it in live mode, and else at "
                       "its next launch");
}

static void print_shaders(const struct bisect *bisect, const struct suspect *first)
{
    const char *folder = folders_state_path(bisect->arena, "shaders");
    bool is_saved = folder;

    if (bisect->which)
        printf("%s\n", describe(bisect, first->shader));
    fflush(stdout);
    bisect_say(bisect, "done after %u runs. The glitch %s the shader %s", bisect->last_run->number,
               first->doubt ? "is drawn by, or passes through," : "is drawn by",
               describe(bisect, first->shader));
    for (const struct suspect *each = first; each; each = each->next) {
        if (each != first)
            bisect_say(bisect, "it also goes with the shader %s", describe(bisect, each->shader));
        is_saved = is_saved && save(bisect, folder, each->shader);
    }
    if (is_saved)
        say_next_commands(bisect, folder, first->shader->hash_text);
}

enum exit_status bisect_print_result(struct bisect *bisect)
{
    const struct bisect_result *result = &bisect->result;

    bisect->stopped = bisect->replaying = false;
    if (result->shaders)
        print_shaders(bisect, result->shaders);
    if (result->failure)
        return cli_error("%s", result->failure);
    if (result->rule_file)
        fputs(result->rule_file, stdout);
    return result->rule_file || result->shaders ? EXIT_DONE : EXIT_FAILED;
}
