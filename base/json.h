/* JSON as a tree whose values know their lines. cJSON parses; a scan before it finds the lines, and
 * names the mistakes that people make, of which cJSON would accept some and explain none. */
#ifndef BASE_JSON_H
#define BASE_JSON_H

#include "base/job.h"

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

#endif
