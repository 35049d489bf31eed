/* Where rule files are looked for, and in which order. */
#include "base/os.h"
#include "base/path.h"
#include "base/text.h"
#include "config/rules/database.h"

#define RULES_FOLDER "shadermend/rules.d"

enum { LOGGED_PROBLEM_LIMIT = 20 };

const char *database_user_folder(struct arena *arena)
{
    return path_join(arena, os_user_folder(arena, OS_USER_CONFIGURATION), RULES_FOLDER);
}

static const char *own_data_folder(struct arena *arena)
{
    return path_join(arena, path_folder(arena, os_own_path(arena)), "../share");
}

static bool add_search_order(struct database *database, struct arena *scratch)
{
    struct os_listing parents;

    if (os_configuration_folders(scratch, &parents))
        return false;
    const char **folders = arena_allocate(scratch, (parents.count + 1) * sizeof *folders);
    size_t count = 0;

    for (size_t i = 0; folders && i <= parents.count; i++) {
        const char *parent = i ? parents.names[i - 1] : own_data_folder(scratch);
        const char *folder = path_join(scratch, parent, RULES_FOLDER);

        if (folder && os_path_kind(folder) == OS_PATH_FOLDER &&
            (folder = os_real_path(scratch, folder)))
            folders[count++] = folder;
    }
    for (size_t i = 0; i < count; i++) {
        /* A folder may be in the search order twice, as for an installation under /usr. It is read
         * at its last position. */
        bool comes_again = false;

        for (size_t later = i + 1; later < count; later++)
            comes_again |= strcmp(folders[i], folders[later]) == 0;
        if (!comes_again && !database_add_path(database, folders[i]))
            return false;
    }
    return folders != NULL;
}

static bool add_listed_paths(struct database *database, struct arena *scratch, const char *list)
{
    static const char separator[] = {OS_PATH_LIST_SEPARATOR, '\0'};

    for (size_t length; list && *list; list += length + (list[length] != '\0')) {
        struct text path = {.arena = scratch};

        length = strcspn(list, separator);
        text_append(&path, list, length);
        if (path.failed || (length && !database_add_path(database, path.bytes)))
            return false;
    }
    return true;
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

bool database_load(struct database *database, const struct settings *settings)
{
    struct arena scratch = {0};
    bool done = database_add_built_in(database) && add_search_order(database, &scratch);

    database->unnamed_problem_count = database->problems.count;
    done = done && add_listed_paths(database, &scratch, settings->values[SETTING_DATABASE]);
    arena_free(&scratch);
    log_problems(database->problems.items, database->problems.count, &settings->log);
    log_problems(database->warnings.items, database->warnings.count, &settings->log);
    return done;
}
