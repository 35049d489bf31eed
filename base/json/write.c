#include "base/json.h"

#include <cjson/cJSON.h>
#include <inttypes.h>
#include <stdio.h>

/* Takes `value`, which is NULL if memory has run out. */
static void put(struct json_writer *json, const char *key, cJSON *value)
{
    json->failed |= !value;
    if (json->failed)
        cJSON_Delete(value);
    else if (!json->depth)
        json->open[0] = value;
    else if (key)
        cJSON_AddItemToObjectCS(json->open[json->depth - 1], key, value);
    else
        cJSON_AddItemToArray(json->open[json->depth - 1], value);
}

static void open_container(struct json_writer *json, const char *key, cJSON *container)
{
    json->failed |= json->depth >= JSON_DEPTH_LIMIT;
    put(json, key, container);
    if (!json->failed)
        json->open[json->depth] = container;
    json->depth++;
}

void json_open_object(struct json_writer *json, const char *key)
{
    open_container(json, key, cJSON_CreateObject());
}

void json_open_list(struct json_writer *json, const char *key)
{
    open_container(json, key, cJSON_CreateArray());
}

void json_close(struct json_writer *json)
{
    json->depth--;
}

void json_put_string(struct json_writer *json, const char *key, const char *string)
{
    put(json, key, string ? cJSON_CreateString(string) : cJSON_CreateNull());
}

void json_put_text(struct json_writer *json, const char *key, const struct text *text)
{
    json->failed |= text->failed;
    json_put_string(json, key, text_string(text));
}

void json_put_format(struct json_writer *json, const char *key, const char *format, ...)
{
    struct text text = {.arena = json->arena};
    va_list arguments;

    va_start(arguments, format);
    text_vformat(&text, format, arguments);
    va_end(arguments);
    json_put_text(json, key, &text);
}

void json_put_strings(struct json_writer *json, const char *key, const char *const *strings,
                      size_t count)
{
    json_open_list(json, key);
    for (size_t i = 0; i < count; i++)
        json_put_string(json, NULL, strings[i]);
    json_close(json);
}

/* As digits: cJSON's own numbers are doubles, which hold 53 bits and are printed by the locale. */
void json_put_number(struct json_writer *json, const char *key, uint64_t number)
{
    char digits[24];

    snprintf(digits, sizeof digits, "%" PRIu64, number);
    put(json, key, cJSON_CreateRaw(digits));
}

void json_put_bool(struct json_writer *json, const char *key, bool value)
{
    put(json, key, cJSON_CreateBool(value));
}

void json_put_copy(struct json_writer *json, const struct json *value)
{
    if (value->kind == JSON_STRING) {
        json_put_string(json, value->key, value->text);
    } else if (value->kind == JSON_OBJECT || value->kind == JSON_LIST) {
        (value->kind == JSON_OBJECT ? json_open_object : json_open_list)(json, value->key);
        for (const struct json *item = value->first; item; item = item->next)
            json_put_copy(json, item);
        json_close(json);
    } else {
        put(json, value->key, cJSON_CreateRaw(value->text));
    }
}

/* --- From cJSON's text to ours --- */

static const char *print_compactly(struct arena *arena, cJSON *root)
{
    /* The arena's cap ends this before the size outgrows an int. */
    for (size_t size = 4096;; size *= 2) {
        char *buffer = arena_allocate(arena, size);

        if (!buffer || cJSON_PrintPreallocated(root, buffer, (int)size, false))
            return buffer;
    }
}

/* Copies the string whose quote is at `at`, and returns its end. cJSON has escaped only what
 * RFC 8259, section 7, demands, and has passed on any byte above ASCII. */
static const char *append_string(struct text *text, const char *at)
{
    const char *copied = at++;

    while (*at != '"') {
        uint32_t code_point;
        unsigned length = *at == '\\' ? 2 : 1;

        if (*at < ' ' || *at > '~') {
            length = text_decode(at, SIZE_MAX, &code_point);
            if (!length || !text_is_printable(code_point)) {
                text_append(text, copied, (size_t)(at - copied));
                text_format(text, "\\u%04" PRIx32, length ? code_point : 0xFFFD);
                length = MAX(length, 1);
                copied = at + length;
            }
        }
        at += length;
    }
    text_append(text, copied, (size_t)(at + 1 - copied));
    return at + 1;
}

static void start_line(struct text *text, unsigned depth)
{
    text_format(text, "\n%*s", 2 * (int)depth, "");
}

/* Whether each item of the container that starts here gets a line: not in a list of plain values.
 */
static bool takes_lines(const char *at)
{
    return *at == '{' ? at[1] != '}' : at[1] == '{' || at[1] == '[';
}

/* cJSON's own layout puts a tab after each colon, and cannot put spaces into a single line. */
static void append_spaced(struct text *text, const char *at, enum json_layout layout)
{
    bool has_lines[JSON_DEPTH_LIMIT + 1] = {false};
    unsigned depth = 0;

    while (*at) {
        if (*at == '"') {
            at = append_string(text, at);
            continue;
        }
        bool opens = *at == '{' || *at == '[', closes = *at == '}' || *at == ']';

        if (opens)
            has_lines[++depth] = layout == JSON_INDENTED && takes_lines(at);
        if (closes && has_lines[depth--])
            start_line(text, depth);
        text_append(text, at, 1);
        if ((opens || *at == ',') && has_lines[depth])
            start_line(text, depth);
        else if (*at == ',' || *at == ':')
            text_append(text, " ", 1);
        at++;
    }
    text_append(text, "\n", 1);
}

void json_finish(struct json_writer *json, enum json_layout layout, struct text *text)
{
    const char *compact = json->failed ? NULL : print_compactly(json->arena, json->open[0]);

    if (compact)
        append_spaced(text, compact, layout);
    text->failed |= !compact;
    cJSON_Delete(json->open[0]);
    *json = (struct json_writer){json->arena};
}
