/* JSON in and out, through cJSON. What is read is a tree whose values know their lines. */
#ifndef BASE_JSON_H
#define BASE_JSON_H

#include "base/job.h"
#include "base/text.h"

enum { JSON_DEPTH_LIMIT = 32, JSON_TOKEN_LIMIT = 2000000 };

enum json_kind { JSON_NULL, JSON_BOOL, JSON_NUMBER, JSON_STRING, JSON_LIST, JSON_OBJECT };

struct json {
    enum json_kind kind;
    uint32_t line;   /* for a member, its key's */
    const char *key; /* NULL unless it is a member; keys may repeat */
    /* A string's contents, "true" or "false", or a number as it is written. A number is any bare
     * word that starts like one, such as 0x1002 or 25.10.0: its reader knows what to say. */
    const char *text;
    const struct json *first, *next;
};

/* Parses `bytes`, which it overwrites, into the arena of `job`, which must not be running. Returns
 * NULL with the cause in job->failure and its line in `*line`. */
const struct json *json_parse(struct job *job, char *bytes, size_t size, uint32_t *line);

/* For what a program wrote: the tree, in `arena`, or NULL if `text` is NULL or cannot be parsed. */
const struct json *json_parse_text(struct arena *arena, const char *text);

/* --- Members. Whatever is missing or of another kind is absent, and `object` may be NULL, so that
 * calls chain without checks. --- */

/* The first with this key, or NULL. */
const struct json *json_member(const struct json *object, const char *key);
const char *json_string(const struct json *object, const char *key);
uint64_t json_number(const struct json *object, const char *key); /* 0 if absent */

/* The first item of a member that is a list or an object. */
const struct json *json_first(const struct json *object, const char *key);

#define JSON_FOR_EACH(name, object, key)                                                           \
    for (const struct json *name = json_first(object, key); name; name = name->next)

/* --- Writing. Values are given in the order of the text. `key` is NULL for the outermost value and
 * for an item of a list, and must last until json_finish(). A string may hold any bytes: what is
 * not printable is escaped, and a byte that is not UTF-8 becomes U+FFFD. --- */

/* Start with {arena}. It holds memory of malloc() until json_finish(), so it is not for jobs. */
struct json_writer {
    struct arena *arena;
    struct cJSON *open[JSON_DEPTH_LIMIT]; /* the first is the outermost value */
    unsigned depth;
    bool failed;
};

void json_open_object(struct json_writer *json, const char *key);
void json_open_list(struct json_writer *json, const char *key);
void json_close(struct json_writer *json);

/* NULL gives null. */
void json_put_string(struct json_writer *json, const char *key, const char *string);
void json_put_text(struct json_writer *json, const char *key, const struct text *text);
void json_put_format(struct json_writer *json, const char *key, const char *format, ...)
    PRINTF_LIKE(3, 4);
void json_put_strings(struct json_writer *json, const char *key, const char *const *strings,
                      size_t count);
void json_put_number(struct json_writer *json, const char *key, uint64_t number);
void json_put_bool(struct json_writer *json, const char *key, bool value);

/* A value that was read, under its own key. */
void json_put_copy(struct json_writer *json, const struct json *value);

enum json_layout { JSON_ONE_LINE, JSON_INDENTED };

/* Closes what is open, and appends it all with a line break. If memory has run out at any point,
 * this sets text->failed. */
void json_finish(struct json_writer *json, enum json_layout layout, struct text *text);

#endif
