#include "base/json.h"

#include <stdlib.h>

const struct json *json_member(const struct json *object, const char *key)
{
    const struct json *member = object && object->kind == JSON_OBJECT ? object->first : NULL;

    while (member && strcmp(member->key, key) != 0)
        member = member->next;
    return member;
}

const char *json_string(const struct json *object, const char *key)
{
    const struct json *member = json_member(object, key);
    return member && member->kind == JSON_STRING ? member->text : NULL;
}

uint64_t json_number(const struct json *object, const char *key)
{
    const struct json *member = json_member(object, key);
    return member && member->kind == JSON_NUMBER ? strtoull(member->text, NULL, 10) : 0;
}

const struct json *json_first(const struct json *object, const char *key)
{
    const struct json *member = json_member(object, key);
    return member ? member->first : NULL;
}
