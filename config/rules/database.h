/* The rules of all rule files, in order. A fault in a rule costs that rule and a fault in a file
 * that file; the rest still applies. Once loaded, a database is read-only and may be shared. */
#ifndef CONFIG_RULES_DATABASE_H
#define CONFIG_RULES_DATABASE_H

#include "base/map.h"
#include "config/rules/rule.h"
#include "config/settings.h"

#define DATABASE_BUILT_IN_NAME "(built in)"
#define DATABASE_FOLDER_NAME "rules.d"
#define RULE_FILE_ENDING ".json"

struct problem {
    struct place place;
    const char *message;
    size_t cause_length; /* the rest of the message says what is left out */
};

typedef VECTOR(struct problem) problem_list;

/* All zeros is an empty database. */
struct database {
    VECTOR(const struct rule *) rules;     /* a rule that replaces another takes its position */
    string_list files;                     /* all that were opened, or should have been */
    string_list polyfill_files;            /* likewise */
    problem_list problems;                 /* each has cost a rule or a file */
    problem_list warnings;                 /* likely mistakes, in rules that still apply */
    uint32_t unnamed_problem_count;        /* those that came before the files that settings name */
    struct feature_set consulted_features; /* those that any rule's `missing_features` names */

    uint32_t pyroveil_rule_count; /* which numbers their ids */
    struct map rules_by_id;
    struct job job;
};

/* These return false only when memory has run out; the database can then only be freed. */

/* The built-in rules, the folders of the search order, SETTING_PYROVEIL, then SETTING_DATABASE.
 * Each problem is also a warning in the log. */
bool database_load(struct database *database, const struct settings *settings);

/* The same for live mode. It logs nothing, and a file that is not there is no problem. */
bool database_reload(struct database *database, const struct settings *settings);

/* The files and folders that database_load() would now read, in its order. */
struct database_sources {
    const char **paths;
    size_t count;
    size_t unnamed_count; /* the first are those of the search order, which no setting names */
};

bool database_find_sources(struct arena *arena, const struct settings *settings,
                           struct database_sources *sources);

/* The built-in rules, or another table of generate_rule_table.c. The database must be empty. */
bool database_add_built_in(struct database *database);
bool database_add_table(struct database *database, const struct rule *rules, size_t count);

/* The rules of another, which must outlive it. The database must be empty. */
bool database_add_database(struct database *database, const struct database *other);

/* A rule file that is in memory. Its paths are relative to the working folder. */
bool database_add_text(struct database *database, const char *name, const char *text);
bool database_add_bytes(struct database *database, const char *name, const char *text, size_t size);

/* A rule file or a pyroveil.json, or a folder's *.json in the order of their names. */
bool database_add_path(struct database *database, const char *path);

/* The same for a folder that every program reads, where a pyroveil.json is a problem. */
bool database_add_shared_folder(struct database *database, const char *path);

/* The rule with this id in any letter case, or NULL. */
const struct rule *database_find(const struct database *database, const char *id);

/* Whether any file so far has this id, if only on a faulty rule. */
bool database_knows(const struct database *database, const char *id);

void database_free(struct database *database);

/* The user's own folder of the search order, which need not exist; NULL if there is no home. */
const char *database_user_folder(struct arena *arena);

#endif
