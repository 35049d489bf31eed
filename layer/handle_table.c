#include "layer/handle_table.h"

#include "base/hash.h"

#include <stdlib.h>

enum { FIRST_BUCKET_COUNT = 16 };

static struct handle_entry **bucket_at(struct handle_table *table, size_t index)
{
    return table->buckets ? &table->buckets[index & table->mask] : &table->only_bucket;
}

static struct handle_entry **bucket_of(struct handle_table *table, uint64_t handle)
{
    return bucket_at(table, (size_t)hash_mix(0, handle));
}

static void link_entry(void *table, void *structure)
{
    struct handle_entry *entry = structure, **bucket = bucket_of(table, entry->handle);

    entry->next = *bucket;
    *bucket = entry;
}

/* If memory runs out, the table keeps its size and still works. */
static void grow(struct handle_table *table)
{
    struct handle_table old = *table;
    size_t count = old.buckets ? 2 * (old.mask + 1) : FIRST_BUCKET_COUNT;
    struct handle_entry **buckets = calloc(count, sizeof(struct handle_entry *));

    if (buckets) {
        *table = (struct handle_table){buckets, .mask = count - 1, .count = old.count};
        handle_table_free(&old, link_entry, table);
    }
}

void handle_table_add(struct handle_table *table, struct handle_entry *entry)
{
    if (table->count > table->mask)
        grow(table);
    link_entry(table, entry);
    table->count++;
}

void handle_table_remove(struct handle_table *table, struct handle_entry *entry)
{
    struct handle_entry **link = bucket_of(table, entry->handle);

    while (*link != entry)
        link = &(*link)->next;
    *link = entry->next;
    table->count--;
}

void *handle_table_find(struct handle_table *table, uint64_t handle)
{
    struct handle_entry *entry = *bucket_of(table, handle);

    while (entry && entry->handle != handle)
        entry = entry->next;
    return entry;
}

void handle_table_visit(struct handle_table *table, handle_visitor *visit, void *context)
{
    for (size_t i = 0; i <= table->mask; i++) {
        for (struct handle_entry *entry = *bucket_at(table, i), *next; entry; entry = next) {
            next = entry->next;
            visit(context, entry);
        }
    }
}

void handle_table_free(struct handle_table *table, handle_visitor *visit, void *context)
{
    handle_table_visit(table, visit, context);
    free(table->buckets);
}
