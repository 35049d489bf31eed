/* Reading JSON that programs wrote, where whatever is missing or of the wrong kind is just absent.
 * Every function takes NULL for a value, so calls chain without checks. */
#ifndef CLI_LOOKUP_H
#define CLI_LOOKUP_H

#include "config/json.h"

/* The tree, in `arena`, or NULL if `text` is not JSON. */
const struct json *lookup_parse(struct arena *arena, const char *text);

const struct json *lookup(const struct json *object, const char *key);
const char *lookup_string(const struct json *object, const char *key);
uint64_t lookup_number(const struct json *object, const char *key); /* 0 if absent */

/* The first item of the member, which is a list or an object. */
const struct json *lookup_first(const struct json *object, const char *key);

#define LOOKUP_EACH(name, object, key)                                                             \
    for (const struct json *name = lookup_first(object, key); name; name = name->next)

#endif
