/* A pointer for each id. The lowest ids may have a plain array. For the others pages come as they
 * are needed, so a sparse module costs little. All zeros is an empty table. */
#ifndef IR_TABLE_H
#define IR_TABLE_H

#include "base/job.h"
#include "ir/grammar/op.h"

enum { IR_TABLE_PAGE = 256 };

struct ir_table {
    void **dense, ***pages;
    uint32_t dense_count, page_count;
};

/* An empty table with an array for the ids below `count`. */
static inline struct ir_table ir_dense_table(struct job *job, uint32_t count)
{
    return (struct ir_table){JOB_NEW_ARRAY(job, void *, count), .dense_count = count};
}

/* For the two functions below. */
PURE void *ir_table_get_paged(const struct ir_table *table, ir_id id);
void **ir_table_at_paged(struct job *job, struct ir_table *table, ir_id id);

/* NULL for any id, or any other word, that has no entry. */
static inline void *ir_table_get(const struct ir_table *table, ir_id id)
{
    return LIKELY(id < table->dense_count) ? table->dense[id] : ir_table_get_paged(table, id);
}

/* The entry of an id below the module's bound. The address never changes. */
static inline void **ir_table_at(struct job *job, struct ir_table *table, ir_id id)
{
    return LIKELY(id < table->dense_count) ? &table->dense[id] : ir_table_at_paged(job, table, id);
}

#endif
