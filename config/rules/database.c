#include "config/rules/database.h"

#include "base/hash.h"
#include "base/os.h"
#include "base/path.h"
#include "base/text.h"
#include "config/rules/match.h"
#include "config/rules/reader.h"

#include <errno.h>

enum { FILE_SIZE_LIMIT = 16 << 20 };

/* Files are read between jobs, since code inside a job may not hold an open file. */

/* --- Ids --- */

/* Every id that a file mentions has an entry, even if its rule is faulty or yet to be read. */
struct entry {
    const char *id;
    const struct rule *rule;
};

static uint64_t hash_id(const char *id)
{
    uint64_t hash = 0;

    for (; *id; id++)
        hash = hash_mix(hash, (unsigned char)text_lower(*id));
    return hash;
}

static bool has_id(const void *entry, const void *id)
{
    return text_equal_ignoring_case(((const struct entry *)entry)->id, id);
}

static struct entry *find_entry(const struct database *database, const char *id)
{
    return map_find(&database->rules_by_id, hash_id(id), has_id, id).pointer;
}

static struct entry *declare_id(struct database *database, const char *id)
{
    struct job *job = &database->job;
    union map_value *slot = map_intern(job, &database->rules_by_id, hash_id(id), has_id, id);

    if (!slot->pointer) {
        struct entry entry = {job_copy(job, id, strlen(id) + 1, 1)};
        slot->pointer = job_copy(job, &entry, 1, sizeof entry);
    }
    return slot->pointer;
}

bool database_knows(const struct database *database, const char *id)
{
    return find_entry(database, id) != NULL;
}

const struct rule *database_find(const struct database *database, const char *id)
{
    const struct entry *entry = find_entry(database, id);
    return entry ? entry->rule : NULL;
}

/* --- Problems --- */

/* One file on its way into the database. */
struct loading {
    struct database *database;
    struct reader reader;

    const struct json *value; /* the one that is being read */
    const struct json *rules;
    struct rule *rule;
    bool is_switch;
    struct problem problem;

    bool is_shared; /* every program reads it */
    pyroveil_parts parts;
    struct pyroveil_part part;
    struct os_listing cache;
};

static void push_problem(struct job *job, void *data)
{
    struct loading *loading = data;
    VECTOR_PUSH(job, &loading->database->problems, loading->problem);
}

/* Records what is left out for the reason `why`: the file, or the rule `object`. Like all that
 * follows, it returns false when memory has run out. */
static bool leave_out(struct loading *loading, const struct json *object, const char *why)
{
    const struct json *id = object ? json_member(object, "id") : NULL;
    struct text message = {.arena = &loading->database->job.arena};

    if (id && id->kind == JSON_STRING)
        text_format(&message, "%s (the rule \"%.80s\" is left out)", why, id->text);
    else
        text_format(&message, "%s (the %s is left out)", why, object ? "rule" : "file");
    loading->problem =
        (struct problem){{loading->reader.file, loading->reader.line}, message.bytes, strlen(why)};
    return !message.failed && job_run(&loading->database->job, push_problem, loading);
}

static bool leave_out_after(struct loading *loading, const struct json *object,
                            const struct failure *failure)
{
    return failure->kind != FAILURE_MEMORY && leave_out(loading, object, failure->message);
}

static bool leave_out_unreadable(struct loading *loading, const struct json *object,
                                 const char *path, os_error error)
{
    struct text why = {.arena = &loading->database->job.arena};

    if (error == EFBIG)
        text_format(&why, "%s is larger than %d MiB", path, FILE_SIZE_LIMIT >> 20);
    else
        text_format(&why, "%s cannot be read: %s", path, os_error_text(error));
    if (error == ENOENT && strchr(path, ','))
        text_format(&why, "; a '%c' separates paths, not a comma", OS_PATH_LIST_SEPARATOR);
    return error != ENOMEM && !why.failed && leave_out(loading, object, why.bytes);
}

/* --- One rule --- */

static void read_rule(struct job *job, void *data)
{
    struct loading *loading = data;

    loading->rule = JOB_NEW(job, struct rule);
    loading->is_switch = !reader_rule(&loading->reader, loading->value, loading->rule);
    VECTOR_FOR_EACH(const struct polyfill, polyfill, &loading->rule->polyfills) {
        if (polyfill->file)
            VECTOR_PUSH(job, &loading->database->polyfill_files, polyfill->file);
    }
}

static void note_features(struct database *database, const struct match *match)
{
    for (const struct condition *c = match->conditions; c < match->conditions + match->count; c++) {
        for (uint32_t i = 0; c->key == MATCH_MISSING_FEATURES && i < c->count; i++)
            feature_set_add(&database->consulted_features, (unsigned)c->alternatives[i].first);
    }
}

/* At the rule's index, which is the next free one unless the entry already has a rule. */
static void put_rule(struct database *database, struct entry *entry, const struct rule *rule)
{
    if (!entry->rule)
        VECTOR_PUSH(&database->job, &database->rules, rule);
    database->rules.items[rule->index] = entry->rule = rule;

    note_features(database, rule->match);
    for (uint32_t i = 0; i < rule->match->exception_count; i++)
        note_features(database, &rule->match->exceptions[i]);
}

static void insert_rule(struct job *job, void *data)
{
    struct loading *loading = data;
    struct database *database = loading->database;
    struct rule *rule = loading->rule;
    struct entry *entry = find_entry(database, rule->id);

    if (loading->is_switch) {
        loading->reader.line = rule->place.line;
        if (!entry->rule)
            job_fail(job, FAILURE_MALFORMED, "there is no earlier rule with this id to switch");

        /* A copy, since a built-in rule is read-only. */
        struct rule *switched = job_copy(job, entry->rule, 1, sizeof *switched);
        switched->enabled = rule->enabled;
        switched->switched_at = rule->place;
        rule = switched;
    }
    rule->index = entry->rule ? entry->rule->index : database->rules.count;
    put_rule(database, entry, rule);
}

static bool add_rule(struct loading *loading, const struct json *object)
{
    struct job *job = &loading->database->job;

    loading->value = object;
    if (!job_run(job, read_rule, loading))
        return leave_out_after(loading, object, &job->failure);

    VECTOR_FOR_EACH(struct polyfill, polyfill, &loading->rule->polyfills) {
        struct os_file file;

        if (polyfill->source)
            continue;
        os_error error = os_read_regular_file(&job->arena, polyfill->file, FILE_SIZE_LIMIT, &file);
        loading->reader.line = polyfill->place.line;
        if (error)
            return leave_out_unreadable(loading, object, polyfill->file, error);
        polyfill->source = file.bytes;
        polyfill->source_size = file.size;
    }
    return job_run(job, insert_rule, loading) || leave_out_after(loading, object, &job->failure);
}

/* --- A pyroveil.json --- */

static void read_pyroveil_head(struct job *job, void *data)
{
    struct loading *loading = data;
    struct reader *r = &loading->reader;

    (void)job;
    loading->parts = reader_pyroveil_head(r, loading->value);
    if (loading->is_shared || !strcmp(path_base_name(r->folder), DATABASE_FOLDER_NAME))
        reader_fail(r, json_member(loading->value, "type"),
                    "a file of Pyroveil's names no program, so here it would take every program's "
                    "shaders; move it out of " DATABASE_FOLDER_NAME
                    ", and name it in the game's PYROVEIL_CONFIG");
}

static void read_pyroveil_rule(struct job *job, void *data)
{
    struct loading *loading = data;

    loading->rule = JOB_NEW(job, struct rule);
    reader_pyroveil_rule(&loading->reader, loading->part, loading->rule);
}

static void insert_pyroveil_rule(struct job *job, void *data)
{
    struct loading *loading = data;

    for (size_t i = 0; i < loading->cache.count; i++)
        reader_pyroveil_cached_file(&loading->reader, loading->cache.names[i], loading->rule);
    declare_id(loading->database, loading->rule->id);
    insert_rule(job, loading);
}

static bool add_pyroveil_rule(struct loading *loading, struct arena *scratch)
{
    const struct json *member = loading->part.member;
    struct job *job = &loading->database->job;

    if (!job_run(job, read_pyroveil_rule, loading))
        return leave_out_after(loading, member, &job->failure);

    const char *folder = loading->rule->roundtrip_cache;
    loading->cache = (struct os_listing){0};
    os_error error = folder ? os_list_folder(scratch, folder, &loading->cache) : 0;
    if (error && error != OS_MISSING)
        return leave_out_unreadable(loading, member, folder, error);
    return job_run(job, insert_pyroveil_rule, loading);
}

static bool add_pyroveil(struct loading *loading, struct arena *scratch)
{
    struct job *job = &loading->database->job;

    if (!job_run(job, read_pyroveil_head, loading))
        return leave_out_after(loading, NULL, &job->failure);
    VECTOR_FOR_EACH(const struct pyroveil_part, part, &loading->parts) {
        loading->part = *part;
        if (!add_pyroveil_rule(loading, scratch))
            return false;
    }
    return true;
}

/* --- One file --- */

static void read_head(struct job *job, void *data)
{
    enum { FORMAT, RULES, SCHEMA };
    static const char *const keys[] = {"format", "rules", "$schema"};
    struct loading *loading = data;
    struct reader *r = &loading->reader;
    const struct json *root = loading->value, *members[COUNT_OF(keys)];
    const struct json *format = json_member(root, "format");

    (void)job;
    /* First, since another format may have other keys. */
    if (format && format->kind != JSON_NUMBER)
        reader_fail_kind(r, format, "the number 1");
    if (format && strcmp(reader_word(r, format), "1") != 0)
        reader_fail(r, format, "the format is %.20s, but this Shadermend reads format 1",
                    format->text);
    if (root->kind != JSON_OBJECT || json_member(root, "id") || !root->first)
        reader_fail(r, root, "a rule file is an object: {\"format\": 1, \"rules\": [...]}");
    reader_members(r, root, NAMES(keys), members);
    if (!members[RULES])
        reader_fail(r, root, "a rule file needs a list of \"rules\"");
    if (members[RULES]->kind != JSON_LIST)
        reader_fail_kind(r, members[RULES], "a list");
    if (members[SCHEMA])
        reader_string(r, members[SCHEMA]);

    loading->rules = members[RULES]->first;
    for (const struct json *rule = loading->rules; rule; rule = rule->next) {
        const struct json *id = json_member(rule, "id");
        if (id && id->kind == JSON_STRING)
            declare_id(loading->database, id->text);
    }
}

static bool add_text(struct loading *loading, struct job *scratch, char *bytes, size_t size)
{
    struct job *job = &loading->database->job;

    loading->value = json_parse(scratch, bytes, size, &loading->reader.line);
    if (!loading->value)
        return leave_out_after(loading, NULL, &scratch->failure);
    if (reader_is_pyroveil(loading->value))
        return add_pyroveil(loading, &scratch->arena);
    if (!job_run(job, read_head, loading))
        return leave_out_after(loading, NULL, &job->failure);
    for (const struct json *rule = loading->rules; rule; rule = rule->next) {
        if (!add_rule(loading, rule))
            return false;
    }
    return true;
}

static void list_file(struct job *job, void *data)
{
    struct loading *loading = data;

    loading->reader.file = job_format(job, "%s", loading->reader.file);
    VECTOR_PUSH(job, &loading->database->files, loading->reader.file);
}

static bool begin_file(struct loading *loading, struct database *database, const char *name)
{
    *loading = (struct loading){database, {&database->job, database, name, .folder = ""}};
    return job_run(&database->job, list_file, loading);
}

/* Absolute, since the application may change its working folder before a replacement is read. */
static const char *folder_of(struct arena *arena, const char *path)
{
    const char *folder = path_folder(arena, path);
    return folder ? os_real_path(arena, folder) : NULL;
}

static bool add_file(struct database *database, const char *path, bool is_shared)
{
    struct job scratch = {0};
    struct loading loading;
    struct os_file file;

    if (!begin_file(&loading, database, path))
        return false;
    loading.is_shared = is_shared;
    os_error error = os_read_file_promptly(&scratch.arena, path, FILE_SIZE_LIMIT, &file);
    loading.reader.folder = error ? NULL : folder_of(&scratch.arena, path);

    bool done = error
                    ? leave_out_unreadable(&loading, NULL, path, error)
                    : loading.reader.folder && add_text(&loading, &scratch, file.bytes, file.size);
    job_free(&scratch);
    return done;
}

bool database_add_bytes(struct database *database, const char *name, const char *text, size_t size)
{
    struct job scratch = {0};
    struct text copy = {.arena = &scratch.arena};
    struct loading loading;

    text_append(&copy, text, size);
    text_append(&copy, "\n", 1);
    bool done = !copy.failed && begin_file(&loading, database, name) &&
                add_text(&loading, &scratch, copy.bytes, copy.length);
    job_free(&scratch);
    return done;
}

bool database_add_text(struct database *database, const char *name, const char *text)
{
    return database_add_bytes(database, name, text, strlen(text));
}

/* --- Rules that have been read before --- */

struct table {
    struct database *database;
    const struct rule *rules;
    size_t count;
};

static void insert_table(struct job *job, void *data)
{
    const struct table *table = data;

    VECTOR_PUSH(job, &table->database->files, DATABASE_BUILT_IN_NAME);
    map_reserve(job, &table->database->rules_by_id, table->count);
    for (const struct rule *rule = table->rules; rule < table->rules + table->count; rule++)
        put_rule(table->database, declare_id(table->database, rule->id), rule);
}

bool database_add_table(struct database *database, const struct rule *rules, size_t count)
{
    return job_run(&database->job, insert_table, &(struct table){database, rules, count});
}

struct borrowing {
    struct database *database;
    const struct database *other;
};

static void insert_others(struct job *job, void *data)
{
    const struct borrowing *borrowing = data;

    (void)job;
    VECTOR_FOR_EACH(const struct rule *const, rule, &borrowing->other->rules)
        put_rule(borrowing->database, declare_id(borrowing->database, (*rule)->id), *rule);
}

bool database_add_database(struct database *database, const struct database *other)
{
    return job_run(&database->job, insert_others, &(struct borrowing){database, other});
}

/* --- Folders --- */

static bool add_folder(struct database *database, const char *path, bool is_shared)
{
    struct arena scratch = {0};
    struct os_listing listing;
    struct loading loading;
    os_error error = os_list_folder(&scratch, path, &listing);
    bool done = !error || (begin_file(&loading, database, path) &&
                           leave_out_unreadable(&loading, NULL, path, error));

    for (size_t i = 0; done && i < listing.count; i++) {
        const char *file = path_join(&scratch, path, "%s", listing.names[i]);

        done = file != NULL;
        /* A pipe that nobody has asked for must not hang the application. */
        if (done && text_ends_with(file, RULE_FILE_ENDING) && os_path_kind(file) != OS_PATH_OTHER)
            done = add_file(database, file, is_shared);
    }
    arena_free(&scratch);
    return done;
}

bool database_add_path(struct database *database, const char *path)
{
    return os_path_kind(path) == OS_PATH_FOLDER ? add_folder(database, path, false)
                                                : add_file(database, path, false);
}

bool database_add_shared_folder(struct database *database, const char *path)
{
    return add_folder(database, path, true);
}

void database_free(struct database *database)
{
    job_free(&database->job);
    *database = (struct database){0};
}
