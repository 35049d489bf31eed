#include "ir/table.h"

NOINLINE static void add_page(struct job *job, struct ir_table *table, uint32_t page)
{
    if (page >= table->page_count) {
        uint32_t count = MAX(page + 16, table->page_count * 2);
        void ***pages = JOB_NEW_ARRAY(job, void **, count);

        if (table->page_count)
            memcpy(pages, table->pages, table->page_count * sizeof *pages);
        table->pages = pages;
        table->page_count = count;
    }
    table->pages[page] = JOB_NEW_ARRAY(job, void *, IR_TABLE_PAGE);
}

void *ir_table_get_paged(const struct ir_table *table, ir_id id)
{
    void **page = id / IR_TABLE_PAGE < table->page_count ? table->pages[id / IR_TABLE_PAGE] : NULL;
    return page ? page[id % IR_TABLE_PAGE] : NULL;
}

void **ir_table_at_paged(struct job *job, struct ir_table *table, ir_id id)
{
    uint32_t page = id / IR_TABLE_PAGE;

    if (page >= table->page_count || !table->pages[page])
        add_page(job, table, page);
    return &table->pages[page][id % IR_TABLE_PAGE];
}
