/* The record of the last run, for `shadermend doctor --last`: this structure, and behind its counts
 * a JSON text that describes the plan. The file is mapped, so a count outlives a crash and no
 * descriptor stays open. Only os_count() may touch the mapping. */
#ifndef LOGGING_RECORD_H
#define LOGGING_RECORD_H

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

/* Under the user's state folder. */
#define RECORD_PATH "shadermend/last-run"
#define RECORD_MAGIC "shadermend run 1"

struct record {
    char magic[sizeof RECORD_MAGIC - 1];
    uint32_t size; /* of the whole file */
    uint32_t rule_count;
    atomic_uint changed, given_up; /* modules */
    atomic_uint hits[];            /* indexed like the plan's rules */
};

struct plan;

/* Replaces the last run's record. NULL if it cannot, which is no error: a home may be read-only. */
struct record *record_start(const struct plan *plan, size_t *size);
void record_end(struct record *record, size_t size);

/* The JSON text, if these bytes, which a NUL follows, are a whole record; otherwise NULL. */
const char *record_description(const struct record *record, size_t size);

#endif
