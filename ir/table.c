#include "ir/table.h"

void ir_table_add_page(struct job *job, struct ir_table *table, uint32_t page)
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
