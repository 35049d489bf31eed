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

/* NULL for any id, or any other word, that has no entry. */
static inline void *ir_table_get(const struct ir_table *table, ir_id id)
{
    if (id < table->dense_count)
        return table->dense[id];

    void **page = id / IR_TABLE_PAGE < table->page_count ? table->pages[id / IR_TABLE_PAGE] : NULL;
    return page ? page[id % IR_TABLE_PAGE] : NULL;
}

void ir_table_add_page(struct job *job, struct ir_table *table, uint32_t page);

/* The entry of an id below the module's bound. The address never changes. */
static inline void **ir_table_at(struct job *job, struct ir_table *table, ir_id id)
{
    uint32_t page = id / IR_TABLE_PAGE;

    if (id < table->dense_count)
        return &table->dense[id];
    if (page >= table->page_count || !table->pages[page])
        ir_table_add_page(job, table, page);
    return &table->pages[page][id % IR_TABLE_PAGE];
}

#endif
