/* Reads a dump's specializations.jsonl, which docs/cli.md describes. */
#ifndef CLI_COMMON_DUMP_SPECIALIZATIONS_H
#define CLI_COMMON_DUMP_SPECIALIZATIONS_H

#include "base/arena.h"
#include "base/log.h"
#include "ir/grammar/op.h"

struct dump_constant {
    uint32_t id, size;
    const uint8_t *bytes;
};

/* What one pipeline gave to a stage. With no constants, it left all at their defaults. */
struct dump_specialization {
    uint64_t hash;
    const char *entry_point;
    enum ir_stage stage;
    const struct dump_constant *constants;
    uint32_t constant_count;
    uint32_t line; /* of the file */
};

struct dump_specializations {
    const struct dump_specialization *sets;
    size_t count;
};

/* All sets of the dump, in `arena`; none if it has no such file. A line that is torn or wrong, and
 * a file that cannot be read, each cost one warning in `log`. */
struct dump_specializations dump_specializations_read(struct arena *arena, const char *folder,
                                                      const struct log *log);

/* The distinct sets of one entry point, in the file's order. They are a part of `all`. */
struct dump_specializations dump_specializations_find(struct dump_specializations all,
                                                      uint64_t hash, const char *entry_point,
                                                      enum ir_stage stage);

#endif
