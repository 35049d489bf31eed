#include "config/rules/reader.h"

#include "base/names.h"
#include "base/parse.h"
#include "base/path.h"
#include "base/text.h"
#include "ir/analysis/scan.h"

static void note(struct reader *r, const struct json *value)
{
    r->line = value->line;
    r->key = value->key ? value->key : r->key;
}

void reader_fail(struct reader *r, const struct json *value, const char *format, ...)
{
    struct text message = {.arena = &r->job->arena};
    va_list arguments;

    note(r, value);
    va_start(arguments, format);
    text_vformat(&message, format, arguments);
    va_end(arguments);
    job_fail(r->job, message.failed ? FAILURE_MEMORY : FAILURE_MALFORMED, "%s",
             text_string(&message));
}

void reader_warn(struct reader *r, const struct json *value, const char *format, ...)
{
    struct text message = {.arena = &r->job->arena};
    va_list arguments;

    va_start(arguments, format);
    text_vformat(&message, format, arguments);
    va_end(arguments);
    if (message.failed)
        job_fail_memory(r->job);
    VECTOR_PUSH(r->job, &r->database->warnings,
                (struct problem){{r->file, value->line}, message.bytes});
}

void reader_fail_kind(struct reader *r, const struct json *value, const char *wanted)
{
    static const char *const kinds[] = {
        [JSON_NULL] = "null",       [JSON_BOOL] = "true or false", [JSON_NUMBER] = "a number",
        [JSON_STRING] = "a string", [JSON_LIST] = "a list",        [JSON_OBJECT] = "an object",
    };

    note(r, value);
    reader_fail(r, value, "\"%.80s\" takes %s, not %s", r->key, wanted, kinds[value->kind]);
}

static size_t key_index(struct reader *r, struct names keys, const struct json *member)
{
    note(r, member);
    unsigned index = names_require(r->job, keys, "key", member->key);

    /* Keys are case-sensitive, as in rules.schema.json, so that an editor and `check` agree. */
    if (strcmp(names_at(keys, index), member->key) != 0)
        reader_fail(r, member, "the key \"%s\" has the wrong letter case: write \"%s\"",
                    member->key, names_at(keys, index));
    return index;
}

void reader_members(struct reader *r, const struct json *object, struct names keys,
                    const struct json **members)
{
    if (object->kind != JSON_OBJECT)
        reader_fail_kind(r, object, "an object");
    memset(members, 0, keys.count * sizeof *members);
    for (const struct json *member = object->first; member; member = member->next) {
        size_t index = key_index(r, keys, member);

        if (members[index])
            reader_fail(r, member, "duplicate key \"%s\"; the first is on line %u", member->key,
                        members[index]->line);
        members[index] = member;
    }
}

char *reader_word(struct reader *r, const struct json *value)
{
    note(r, value);
    if (value->kind != JSON_STRING && value->kind != JSON_NUMBER)
        reader_fail_kind(r, value, "a string or a number");

    char *word = job_copy(r->job, value->text, strlen(value->text) + 1, 1);
    /* To JSON, and so to the schema, 1.0 is the whole number 1. */
    if (value->kind == JSON_NUMBER && text_ends_with(word, ".0"))
        word[strlen(word) - 2] = '\0';
    return word;
}

char *reader_string(struct reader *r, const struct json *value)
{
    note(r, value);
    if (value->kind == JSON_NUMBER)
        reader_fail(r, value, "\"%.80s\" takes a string, not a number: put it in quotes, \"%.80s\"",
                    r->key, value->text);
    if (value->kind != JSON_STRING)
        reader_fail_kind(r, value, "a string");
    return reader_word(r, value);
}

bool reader_bool(struct reader *r, const struct json *value)
{
    if (value->kind != JSON_BOOL)
        reader_fail_kind(r, value, "true or false without quotes");
    return *value->text == 't';
}

const char *reader_path(struct reader *r, const struct json *value)
{
    char *path = reader_string(r, value);

    if (!*path)
        reader_fail(r, value, "the name of a file is empty");
    /* A rule that was written on Windows means the same file. */
    for (char *at = path; (at = strchr(at, '\\'));)
        *at = '/';
    return path_is_absolute(path)
               ? path
               : job_checked(r->job, path_join(&r->job->arena, r->folder, "%s", path));
}

uint64_t reader_hash(struct reader *r, const struct json *value, const char *text)
{
    uint64_t hash;

    if (!parse_hash(text, &hash))
        reader_fail(r, value, "\"%.80s\" is no shader hash, which has 16 hexadecimal digits", text);
    return hash;
}

const struct json *reader_first(struct reader *r, const struct json *value)
{
    if (value)
        note(r, value);
    return value && value->kind == JSON_LIST ? value->first : value;
}

uint32_t reader_count(struct reader *r, const struct json *value)
{
    uint32_t count = 0;

    READER_FOR_EACH(r, item, value)
        count++;
    return count;
}

ir_op reader_instruction(struct reader *r, const struct json *value)
{
    ir_op op = ir_op_named(reader_string(r, value));

    if (op == IR_UNKNOWN)
        reader_fail(r, value,
                    "unknown instruction \"%.80s\"; names are like \"OpFNegate\" and "
                    "\"GLSL.std.450.FAbs\"",
                    value->text);
    return op;
}

uint32_t reader_capability(struct reader *r, const struct json *value)
{
    int32_t capability = ir_capability_named(reader_string(r, value));

    if (capability < 0 || capability >= IR_CAPABILITY_LIMIT)
        reader_fail(r, value, "unknown capability \"%.80s\"; names are like \"Float16\"",
                    value->text);
    return (uint32_t)capability;
}
