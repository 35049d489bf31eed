#include "cli/common/records.h"

#include "cli/common/flatpak.h"
#include "logging/record_folder.h"

const char *records_state_folder(struct arena *arena, const char *flatpak)
{
    return flatpak ? cli_path(arena, flatpak_folder(arena, flatpak), ".local/state")
                   : os_user_folder(arena, OS_USER_STATE);
}

static bool is_true(const struct json *object, const char *key)
{
    const struct json *member = json_member(object, key);
    return member && member->kind == JSON_BOOL && *member->text == 't';
}

struct recorded_runs records_read(struct arena *arena, const char *state_folder)
{
    struct os_listing paths;

    if (record_folder_list(arena, state_folder, &paths))
        return (struct recorded_runs){0};
    struct recorded_runs runs = {cli_allocate(arena, paths.count, sizeof *runs.items)};

    for (size_t i = paths.count; i-- > 0;) {
        struct recorded_run run = {paths.names[i], record_folder_read(arena, paths.names[i])};

        run.description = run.head ? json_parse_text(arena, record_description(run.head)) : NULL;
        if (!run.description)
            continue;
        run.is_live = is_true(run.description, "live");
        run.has_ended = run.head->ended;
        run.counts_shaders =
            is_true(run.description, "sees_shaders") || run.head->totals[RECORD_SEEN];
        runs.items[runs.count++] = run;
    }
    return runs;
}
