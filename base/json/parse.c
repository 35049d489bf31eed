/* cJSON parses. A scan before it finds the lines, and names the mistakes that people make, of which
 * cJSON would accept some and explain none. */
#include "base/json.h"

#include "base/os.h"
#include "base/parse.h"
#include "base/text.h"
#include "base/vector.h"

#include <cjson/cJSON.h>
#include <errno.h>

/* The start of a key or a value. */
struct token {
    uint32_t line;
    const char *word; /* of one that has no quotes or brackets */
};

struct parser {
    struct job *job;
    char *start, *at, *end;
    uint32_t line;

    char previous; /* the last bracket, comma or colon, or 'v' after a key or a value */
    uint32_t previous_line;
    uint32_t open_lines[JSON_DEPTH_LIMIT], depth;
    VECTOR(struct token) tokens;

    const cJSON *parsed;
    const char *stopped_at;
    const struct token *next_token;
    const struct json *root;
};

#define FAIL(parser, ...) job_fail((parser)->job, FAILURE_MALFORMED, __VA_ARGS__)

/* --- The scan --- */

static void check_encoding(struct parser *p)
{
    size_t size = (size_t)(p->end - p->at);

    /* JSON starts with an ASCII character, so wider encodings show a zero byte at once. */
    if (memchr(p->at, '\0', MIN(size, 4)))
        FAIL(p, "the file is in UTF-16 or is no text; save it as UTF-8");
    if (text_after(p->at, "\xEF\xBB\xBF"))
        memset(p->at, ' ', 3);
}

static void check_escape(struct parser *p)
{
    if (text_after(p->at, "u0000"))
        FAIL(p, "a string may not hold \\u0000");

    bool is_valid = *p->at && strchr("\"\\/bfnrtu", *p->at);
    for (int i = 1; is_valid && *p->at == 'u' && i <= 4; i++)
        is_valid = parse_digit(p->at[i]) >= 0;
    if (!is_valid)
        FAIL(p, "a backslash in a string must be doubled: write \\\\");
}

static char *skip_plain(char *at)
{
    while (*at >= ' ' && *at <= '~' && *at != '"' && *at != '\\')
        at++;
    return at;
}

static void scan_string(struct parser *p)
{
    for (p->at = skip_plain(p->at + 1); *p->at != '"'; p->at = skip_plain(p->at)) {
        unsigned char byte = (unsigned char)*p->at;
        size_t length = text_character_length(p->at);

        if (p->at == p->end || byte == '\n' || byte == '\r')
            FAIL(p, "a string has no closing quote on its line; write a line break as \\n");
        if (byte < ' ')
            FAIL(p, "a string holds the control character 0x%02X; write a tab as \\t", byte);
        if (!length)
            FAIL(p, "the byte 0x%02X is not UTF-8; save the file as UTF-8", byte);
        p->at += length;
        if (byte == '\\') {
            check_escape(p);
            p->at++;
        }
    }
    p->at++;
}

/* cJSON gets a 0 in a number's place, since it would read 25.10 as 25.1. */
static const char *scan_word(struct parser *p)
{
    size_t length = strcspn(p->at, " \t\r\n,:[]{}\"/");
    char *word = job_copy(p->job, p->at, length + 1, 1);

    word[length] = '\0';
    if (*word == '-' || (*word >= '0' && *word <= '9')) {
        memset(p->at, ' ', length);
        *p->at = '0';
    } else if (strcmp(word, "true") != 0 && strcmp(word, "false") != 0 &&
               strcmp(word, "null") != 0) {
        FAIL(p, "%.80s needs double quotes; only numbers, true and false go without", word);
    }
    p->at += length;
    return word;
}

static void refuse_strange_character(struct parser *p)
{
    unsigned char byte = (unsigned char)*p->at;

    if (byte == '/' || byte == '#')
        FAIL(p, "JSON has no comments; put the remark in the rule's \"why\"");
    if (byte == '\'')
        FAIL(p, "JSON takes double quotes, not single quotes");
    if (byte == 0xE2 && (p->at[1] & 0xFF) == 0x80 && (p->at[2] & 0xF8) == 0x98)
        FAIL(p, "JSON takes straight double quotes, not typographic quotes");
    if (byte < ' ' || byte > '~')
        FAIL(p, "a stray character (byte 0x%02X), perhaps an invisible one, is outside quotes",
             byte);
}

static void scan_token(struct parser *p)
{
    struct token token = {.line = p->line};

    refuse_strange_character(p);
    if (p->previous == 'v' && !p->depth)
        FAIL(p, "there is trailing text after the end of the JSON value");
    if (p->previous == 'v') {
        p->line = p->previous_line;
        FAIL(p, "a comma or a colon is missing");
    }
    if (p->tokens.count == JSON_TOKEN_LIMIT)
        FAIL(p, "the file has more than %d keys and values", JSON_TOKEN_LIMIT);

    p->previous = 'v';
    if (*p->at == '{' || *p->at == '[') {
        if (p->depth == JSON_DEPTH_LIMIT)
            FAIL(p, "the nesting is deeper than %d levels", JSON_DEPTH_LIMIT);
        p->open_lines[p->depth++] = p->line;
        p->previous = *p->at++;
    } else if (*p->at == '"') {
        scan_string(p);
    } else {
        token.word = scan_word(p);
    }
    VECTOR_PUSH(p->job, &p->tokens, token);
}

static void scan_punctuation(struct parser *p)
{
    char mark = *p->at++;
    bool closes = mark == '}' || mark == ']';

    if (!p->depth)
        FAIL(p, "a trailing '%c' is outside the JSON value", mark);
    if (closes && p->previous == ',') {
        p->line = p->previous_line;
        FAIL(p, "JSON allows no trailing comma before '%c'", mark);
    }
    p->depth -= closes;
    p->previous = closes ? 'v' : mark;
}

static bool ends_line(const char *at)
{
    return *at == '\n' || (*at == '\r' && at[1] != '\n');
}

static void scan(struct job *job, void *data)
{
    struct parser *p = data;

    (void)job;
    check_encoding(p);
    while (p->at < p->end) {
        char c = *p->at;

        if (c == ' ' || c == '\n' || c == '\r' || c == '\t') {
            p->line += ends_line(p->at++);
            continue;
        }
        if (c == ',' || c == ':' || c == '}' || c == ']')
            scan_punctuation(p);
        else
            scan_token(p);
        p->previous_line = p->line;
    }
    if (!p->tokens.count)
        FAIL(p, "the file is empty");
    if (p->depth) {
        p->line = p->open_lines[p->depth - 1];
        FAIL(p, "the file ends before the bracket that opens here is closed");
    }
}

/* --- The tree --- */

static const char *copy_string(struct job *job, const char *string)
{
    return job_copy(job, string, strlen(string) + 1, 1);
}

static enum json_kind kind_of(const cJSON *value)
{
    return cJSON_IsString(value)   ? JSON_STRING
           : cJSON_IsObject(value) ? JSON_OBJECT
           : cJSON_IsArray(value)  ? JSON_LIST
           : cJSON_IsNumber(value) ? JSON_NUMBER
           : cJSON_IsBool(value)   ? JSON_BOOL
                                   : JSON_NULL;
}

/* The tokens are in the order of this walk. */
static struct json *copy_value(struct parser *p, const cJSON *value)
{
    struct json *copy = JOB_NEW(p->job, struct json);
    const struct json **link = &copy->first;

    copy->kind = kind_of(value);
    copy->line = p->next_token->line;
    if (value->string) {
        copy->key = copy_string(p->job, value->string);
        p->next_token++;
    }
    copy->text = value->valuestring ? copy_string(p->job, value->valuestring) : p->next_token->word;
    p->next_token++;
    for (const cJSON *child = value->child; child; child = child->next) {
        struct json *item = copy_value(p, child);
        *link = item;
        link = &item->next;
    }
    return copy;
}

static void build_tree(struct job *job, void *data)
{
    struct parser *p = data;

    if (!p->parsed && !p->stopped_at)
        job_fail_memory(job);
    if (!p->parsed) {
        p->line = 1;
        for (const char *at = p->start; at < p->stopped_at; at++)
            p->line += ends_line(at);
        FAIL(p, "this is not valid JSON; check its brackets, colons and commas");
    }
    p->next_token = p->tokens.items;
    p->root = copy_value(p, p->parsed);
}

const struct json *json_parse(struct job *job, char *bytes, size_t size, uint32_t *line)
{
    /* cJSON keeps its last error in a global. */
    static struct os_lock lock;
    struct parser parser = {job, bytes, bytes, bytes + size, .line = 1};

    if (job_run(job, scan, &parser)) {
        os_lock_acquire(&lock);
        errno = 0;
        cJSON *parsed = cJSON_ParseWithLengthOpts(bytes, size, &parser.stopped_at, false);
        if (errno == ENOMEM)
            parser.stopped_at = NULL;
        os_lock_release(&lock);

        parser.parsed = parsed;
        job_run(job, build_tree, &parser);
        cJSON_Delete(parsed);
    }
    *line = parser.line;
    return parser.root;
}

const struct json *json_parse_text(struct arena *arena, const char *text)
{
    size_t size = text ? strlen(text) : 0;
    char *copy = text ? arena_allocate(arena, size + 1) : NULL;
    uint32_t line;

    if (!copy)
        return NULL;
    struct job job = {.arena = *arena};
    const struct json *tree = json_parse(&job, memcpy(copy, text, size + 1), size, &line);
    *arena = job.arena;
    return tree;
}
