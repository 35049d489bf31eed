#include "cli/common/dump_index.h"

#include "base/hash.h"
#include "base/os.h"
#include "base/parse.h"
#include "base/path.h"
#include "cli/frame/command.h"

enum { INDEX_SIZE_LIMIT = 512 << 20 };

/* A record ends with its line, or where the next one starts: the first release appended straight to
 * a torn line. Only a record starts with this key, and in a string its quotes would be escaped. A
 * NUL ends a line too, since a power cut may leave a run of them. */
static size_t record_length(const char *text)
{
    static const char start[] = "{\"hash\"";
    size_t length = 1;

    while (text[length] && text[length] != '\n' &&
           (text[length] != '{' || strncmp(text + length, start, sizeof start - 1) != 0))
        length++;
    return length;
}

/* Moves `*at` to the next record's start. False at the end. */
static bool find_record(struct os_file file, size_t *at)
{
    const char *brace = memchr(file.bytes + *at, '{', file.size - *at);

    if (brace)
        *at = (size_t)(brace - file.bytes);
    return brace;
}

static bool read_record(struct arena *arena, const char *text, size_t length,
                        struct dump_record *record)
{
    struct arena scratch = {0};

    record->json = cli_format(arena, "%.*s", (int)length, text);
    const char *hash = json_string(json_parse_text(&scratch, record->json), "hash");
    bool is_whole = hash && parse_hash(hash, &record->hash);

    arena_free(&scratch);
    return is_whole;
}

struct dump_index dump_index_read(struct arena *arena, const char *path)
{
    struct arena scratch = {0};
    struct os_file file;
    size_t most = 0;

    os_error error = os_read_regular_file(&scratch, path, INDEX_SIZE_LIMIT, &file);
    if (error)
        file = (struct os_file){"", 0};
    for (size_t at = 0; find_record(file, &at); at += record_length(file.bytes + at))
        most++;

    struct dump_index index = {cli_allocate(arena, most, sizeof *index.records)};
    for (size_t at = 0, length; find_record(file, &at); at += length) {
        length = record_length(file.bytes + at);
        index.count += read_record(arena, file.bytes + at, length, &index.records[index.count]);
    }
    if (error && error != OS_MISSING)
        index.why_unread = cli_format(arena, "%s", os_error_text(error));
    else if (!index.count && memchr(file.bytes, '\0', file.size))
        index.why_unread = "the file is in UTF-16 or is no text; save it as UTF-8";
    arena_free(&scratch);
    return index;
}

bool dump_record_has_made(const struct json *record, struct code mended)
{
    const char *text = json_string(record, "mended");
    uint64_t hash;

    return mended.words && text && parse_hash(text, &hash) &&
           hash == hash_bytes(mended.words, mended.size);
}

bool dump_hash_in_name(const char *path, uint64_t *hash)
{
    const char *name = path_base_name(path);
    struct arena arena = {0};
    bool has_hash = parse_hash(cli_format(&arena, "%.*s", (int)strcspn(name, "."), name), hash);

    arena_free(&arena);
    return has_hash;
}
