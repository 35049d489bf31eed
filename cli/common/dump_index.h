/* Reads a dump's index.jsonl, which docs/cli.md describes. */
#ifndef CLI_COMMON_DUMP_INDEX_H
#define CLI_COMMON_DUMP_INDEX_H

#include "base/arena.h"
#include "base/json.h"
#include "mend/code.h"

#include <stdint.h>

struct dump_record {
    uint64_t hash;
    const char *json; /* one object, known to parse */
};

struct dump_index {
    struct dump_record *records; /* in the file's order */
    size_t count;
    const char *why_unread; /* NULL if the file was read, or is missing */
};

/* The whole records, in `arena`; none if the file cannot be read. A record that a crash or a full
 * disk has cut short is left out, and costs no other. */
struct dump_index dump_index_read(struct arena *arena, const char *path);

/* Whether `mended`, which may have no words, is the result of that record. */
bool dump_record_has_made(const struct json *record, struct code mended);

/* The hash that a dump's file is named after, whatever folder and extensions `path` has. */
bool dump_hash_in_name(const char *path, uint64_t *hash);

#endif
