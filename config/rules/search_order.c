/* Where rule files are looked for, and in which order. */
#include "base/os.h"
#include "base/path.h"
#include "base/text.h"
#include "config/rules/database.h"

#define RULES_FOLDER "shadermend/" DATABASE_FOLDER_NAME

enum { LOGGED_PROBLEM_LIMIT = 20 };

const char *database_user_folder(struct arena *arena)
{
    return path_join(arena, os_user_folder(arena, OS_USER_CONFIGURATION), RULES_FOLDER);
}

static const char *own_data_folder(struct arena *arena)
{
    return path_join(arena, path_folder(arena, os_own_path(arena)), "../share");
}

/* A folder may be in the search order twice, as for an installation under /usr. It is read at its
 * last position. */
static void add_folder(struct database_sources *sources, const char *folder)
{
    size_t count = 0;

    for (size_t i = 0; i < sources->count; i++) {
        if (strcmp(sources->paths[i], folder) != 0)
            sources->paths[count++] = sources->paths[i];
    }
    sources->paths[count] = folder;
    sources->count = count + 1;
}

static void add_search_order(struct arena *arena, struct os_listing parents,
                             struct database_sources *sources)
{
    for (size_t i = 0; i <= parents.count; i++) {
        const char *parent = i ? parents.names[i - 1] : own_data_folder(arena);
        const char *folder = path_join(arena, parent, RULES_FOLDER);

        if (folder && os_path_kind(folder) == OS_PATH_FOLDER &&
            (folder = os_real_path(arena, folder)))
            add_folder(sources, folder);
    }
    sources->unnamed_count = sources->count;
}

static bool add_listed_paths(struct arena *arena, const char *list,
                             struct database_sources *sources)
{
    static const char separator[] = {OS_PATH_LIST_SEPARATOR, '\0'};

    for (size_t length; list && *list; list += length + (list[length] != '\0')) {
        struct text path = {.arena = arena};

        length = strcspn(list, separator);
        text_append(&path, list, length);
        if (path.failed)
            return false;
        if (length)
            sources->paths[sources->count++] = path.bytes;
    }
    return true;
}

bool database_find_sources(struct arena *arena, const struct settings *settings,
                           struct database_sources *sources)
{
    const char *list = settings->values[SETTING_DATABASE];
    struct os_listing parents;

    *sources = (struct database_sources){0};
    if (os_configuration_folders(arena, &parents))
        return false;
    size_t most = 2 + parents.count + (list ? strlen(list) : 0);
    sources->paths = arena_allocate(arena, most * sizeof *sources->paths);
    if (!sources->paths)
        return false;
    add_search_order(arena, parents, sources);
    if (settings->values[SETTING_PYROVEIL])
        sources->paths[sources->count++] = settings->values[SETTING_PYROVEIL];
    return add_listed_paths(arena, list, sources);
}

static void log_problems(const struct problem *problems, uint32_t count, const struct log *log)
{
    for (uint32_t i = 0; i < MIN(count, LOGGED_PROBLEM_LIMIT); i++) {
        const struct problem *problem = &problems[i];
        log_write(log, LOG_WARN, "%s: %s", place_text(problem->place).string, problem->message);
    }
    if (count > LOGGED_PROBLEM_LIMIT)
        log_write(log, LOG_WARN, "the rule files have %u more problems; see `shadermend check`",
                  count - LOGGED_PROBLEM_LIMIT);
}

static bool load(struct database *database, const struct settings *settings, bool skips_missing)
{
    struct arena scratch = {0};
    struct database_sources sources;
    bool done =
        database_add_built_in(database) && database_find_sources(&scratch, settings, &sources);

    for (size_t i = 0; done && i < sources.count; i++) {
        bool is_unnamed = i < sources.unnamed_count;

        if (skips_missing && os_path_kind(sources.paths[i]) == OS_PATH_MISSING)
            continue;
        done = is_unnamed ? database_add_shared_folder(database, sources.paths[i])
                          : database_add_path(database, sources.paths[i]);
        if (is_unnamed)
            database->unnamed_problem_count = database->problems.count;
    }
    arena_free(&scratch);
    return done;
}

bool database_load(struct database *database, const struct settings *settings)
{
    bool done = load(database, settings, false);

    log_problems(database->problems.items, database->problems.count, &settings->log);
    log_problems(database->warnings.items, database->warnings.count, &settings->log);
    return done;
}

bool database_reload(struct database *database, const struct settings *settings)
{
    return load(database, settings, true);
}
