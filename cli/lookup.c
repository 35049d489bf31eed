#include "cli/lookup.h"

#include "cli/command.h"

#include <stdlib.h>

const struct json *lookup_parse(struct arena *arena, const char *text)
{
    if (!text)
        return NULL;

    size_t size = strlen(text);
    char *copy = memcpy(cli_allocate(arena, size + 1, 1), text, size + 1);
    struct job job = {.arena = *arena};
    uint32_t line;
    const struct json *tree = json_parse(&job, copy, size, &line);

    *arena = job.arena;
    return tree;
}

const struct json *lookup(const struct json *object, const char *key)
{
    return object && object->kind == JSON_OBJECT ? json_member(object, key) : NULL;
}

const char *lookup_string(const struct json *object, const char *key)
{
    const struct json *member = lookup(object, key);
    return member && member->kind == JSON_STRING ? member->text : NULL;
}

uint64_t lookup_number(const struct json *object, const char *key)
{
    const struct json *member = lookup(object, key);
    return member && member->kind == JSON_NUMBER ? strtoull(member->text, NULL, 10) : 0;
}

const struct json *lookup_first(const struct json *object, const char *key)
{
    const struct json *member = lookup(object, key);
    return member ? member->first : NULL;
}
