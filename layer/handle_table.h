/* Hash tables from handles to the layer's own structures, each of which starts with its entry. They
 * take no lock and never fail. */
#ifndef LAYER_HANDLE_TABLE_H
#define LAYER_HANDLE_TABLE_H

#include <stddef.h>
#include <stdint.h>

struct handle_entry {
    uint64_t handle;
    struct handle_entry *next;
};

/* All zeros is an empty table. */
struct handle_table {
    struct handle_entry **buckets; /* NULL while `only_bucket` serves */
    struct handle_entry *only_bucket;
    size_t mask, count;
};

void handle_table_add(struct handle_table *table, struct handle_entry *entry);
void handle_table_remove(struct handle_table *table, struct handle_entry *entry);

/* A structure with this handle, or NULL. */
void *handle_table_find(struct handle_table *table, uint64_t handle);

/* `visit` may remove the structure that it is given, and no other. */
typedef void handle_visitor(void *context, void *structure);

void handle_table_visit(struct handle_table *table, handle_visitor *visit, void *context);

/* Visits what is left, for the last time. */
void handle_table_free(struct handle_table *table, handle_visitor *visit, void *context);

#endif
