/* The record of a run, for `shadermend doctor --last`. Its file is a head, and behind the head's
 * counts a JSON text that describes the plan. The file is mapped, so a count outlives a crash and
 * no descriptor stays open. */
#ifndef LOGGING_RECORD_H
#define LOGGING_RECORD_H

#include <stdatomic.h>
#include <stdint.h>

#define RECORD_MAGIC "shadermend run 2"

/* Over the whole run, under all its plans. */
enum record_total {
    RECORD_SEEN, /* modules, like the next two */
    RECORD_CHANGED,
    RECORD_GIVEN_UP,
    RECORD_RELOADS,
    RECORD_FIXED_PIPELINES,
    RECORD_TOTAL_COUNT,
};

/* Since the last reload. */
enum record_plan_count {
    RECORD_STALE_COMMAND_BUFFERS, /* those that were recorded before it, and are still submitted */
    RECORD_BROKEN_RULES,          /* reloads that were given up for a broken rule file */
    RECORD_PLAN_COUNT_COUNT,
};

/* Programs of either width lay it out alike. Only os_count() may touch one that is mapped. */
struct record_head {
    char magic[sizeof RECORD_MAGIC - 1];
    uint32_t size; /* of the whole file */
    uint32_t rule_count;
    uint64_t started; /* as time() gives it */
    atomic_uint ended;
    atomic_uint totals[RECORD_TOTAL_COUNT];
    atomic_uint plan_counts[RECORD_PLAN_COUNT_COUNT];
    atomic_uint hits[]; /* indexed like the plan's rules */
};

/* The JSON text of a head that record_folder_read() has given. */
static inline const char *record_description(const struct record_head *head)
{
    return (const char *)(head->hits + head->rule_count);
}

/* A record that is being written. Any number of threads may share it. */
struct record;
struct plan;
struct selection;
struct shader;

/* NULL if there can be no record, which is no error: a home may be read-only. */
struct record *record_start(const struct plan *plan);

/* Makes the record tell of this plan from now on. It needs a record_end() of its own. */
void record_continue(struct record *record, const struct plan *plan);

/* The last call marks the run as ended, and frees the record. */
void record_end(struct record *record);

/* None of these allocates, and they lock only in live mode. The last two count nothing for a plan
 * that another has succeeded. */
void record_count(struct record *record, enum record_total total);
void record_count_for_plan(struct record *record, const struct plan *plan,
                           enum record_plan_count count);
void record_count_hits(struct record *record, const struct plan *plan, const struct shader *shader,
                       const struct selection *done);

#endif
