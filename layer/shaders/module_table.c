#include "layer/shaders/module_table.h"

#include "base/os.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { FIRST_BUCKET_COUNT = 16 };

/* One allocation, in which the entry points are followed by the constants' ids, the shader and
 * their names. */
struct node {
    struct node *next;
    uint64_t handle;
    size_t references; /* handles need not be unique: Vulkan, "Object Model" */
    struct shader_info shader;
    struct wgsl_entry entries[];
};

struct module_table {
    struct os_lock lock;
    atomic_size_t count;
    struct node **buckets;
    size_t bucket_count; /* a power of two */
};

struct module_table *module_table_create(void)
{
    struct module_table *table = malloc(sizeof *table);
    struct node **buckets = calloc(FIRST_BUCKET_COUNT, sizeof *buckets);

    if (!table || !buckets) {
        free(table);
        free(buckets);
        return NULL;
    }
    *table = (struct module_table){.buckets = buckets, .bucket_count = FIRST_BUCKET_COUNT};
    return table;
}

void module_table_destroy(struct module_table *table)
{
    if (!table)
        return;
    for (size_t i = 0; i < table->bucket_count; i++) {
        for (struct node *node; (node = table->buckets[i]); free(node))
            table->buckets[i] = node->next;
    }
    free(table->buckets);
    free(table);
}

/* The link that leads to the handle's node, or else the NULL at the end of its bucket. */
static struct node **link_to(const struct module_table *table, uint64_t handle)
{
    struct node **link = &table->buckets[hash_mix(0, handle) & (table->bucket_count - 1)];

    while (*link && (*link)->handle != handle)
        link = &(*link)->next;
    return link;
}

/* If memory runs out, the table keeps its size and still works. */
static void grow(struct module_table *table)
{
    size_t old_count = table->bucket_count;
    struct node **old = table->buckets, **buckets = calloc(2 * old_count, sizeof *buckets);

    if (!buckets)
        return;
    table->buckets = buckets;
    table->bucket_count = 2 * old_count;
    for (size_t i = 0; i < old_count; i++) {
        for (struct node *node; (node = old[i]); node->next = NULL) {
            old[i] = node->next;
            *link_to(table, node->handle) = node;
        }
    }
    free(old);
}

static size_t size_of_string(const char *string)
{
    return string ? strlen(string) + 1 : 0;
}

static const void *append(char **end, const void *bytes, size_t size)
{
    const void *copy = bytes ? memcpy(*end, bytes, size) : NULL;

    *end += size;
    return copy;
}

static struct node *make_node(uint64_t handle, struct shader_info shader)
{
    struct mend_input *input = &shader.input;
    const struct wgsl_entry *entries = shader.entries.items;

    if (!shader.awaits_pipeline)
        *input = (struct mend_input){0};

    size_t ids_size = shader.dumped.count * sizeof *shader.dumped.ids;
    size_t size = ids_size + input->code.size + input->wgsl.size + size_of_string(input->wgsl.path);
    for (uint32_t i = 0; i < shader.entries.count; i++)
        size += sizeof *entries + size_of_string(entries[i].name);
    struct node *node = malloc(sizeof *node + size);
    if (!node)
        return NULL;

    char *end = (char *)(node->entries + shader.entries.count);
    shader.dumped.ids = append(&end, shader.dumped.ids, ids_size);
    input->code.words = append(&end, input->code.words, input->code.size);
    input->wgsl.text = append(&end, input->wgsl.text, input->wgsl.size);
    input->wgsl.path = append(&end, input->wgsl.path, size_of_string(input->wgsl.path));
    shader.entries.items = node->entries;
    *node = (struct node){.handle = handle, .references = 1, .shader = shader};
    for (uint32_t i = 0; i < shader.entries.count; i++) {
        node->entries[i] = entries[i];
        node->entries[i].name = append(&end, entries[i].name, size_of_string(entries[i].name));
    }
    return node;
}

bool module_table_add(struct module_table *table, VkShaderModule module,
                      const struct shader_info *shader)
{
    struct node *node = make_node((uint64_t)module, *shader);

    if (!node)
        return false;
    os_lock_acquire(&table->lock);
    struct node **link = link_to(table, node->handle);
    if (*link) {
        (*link)->references++;
        free(node);
    } else {
        *link = node;
        if (++table->count > table->bucket_count)
            grow(table);
    }
    os_lock_release(&table->lock);
    return true;
}

const struct shader_info *module_table_find(struct module_table *table, VkShaderModule module)
{
    if (!table || !table->count)
        return NULL;
    os_lock_acquire(&table->lock);
    const struct node *node = *link_to(table, (uint64_t)module);
    os_lock_release(&table->lock);
    return node ? &node->shader : NULL;
}

void module_table_remove(struct module_table *table, VkShaderModule module)
{
    if (!table || !table->count)
        return;
    os_lock_acquire(&table->lock);
    struct node **link = link_to(table, (uint64_t)module), *node = *link;
    if (node && --node->references == 0) {
        *link = node->next;
        table->count--;
        free(node);
    }
    os_lock_release(&table->lock);
}
