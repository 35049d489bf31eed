/* Reads a dump's index.jsonl, which docs/dumps.md describes. */
#ifndef CLI_COMMON_DUMP_INDEX_H
#define CLI_COMMON_DUMP_INDEX_H

#include "base/arena.h"

#include <stdint.h>

struct dump_record {
    uint64_t hash;
    const char *json; /* one object, known to parse */
};

struct dump_index {
    struct dump_record *records; /* in the file's order */
    size_t count;
};

/* The whole records, in `arena`; none if the file cannot be read. A record that a crash or a full
 * disk has cut short is left out, and costs no other. */
struct dump_index dump_index_read(struct arena *arena, const char *path);

#endif
