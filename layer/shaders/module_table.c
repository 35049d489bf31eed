#include "layer/shaders/module_table.h"

#include "base/os.h"
#include "layer/handle_table.h"

#include <stdatomic.h>
#include <stdlib.h>

/* One allocation, in which the entry points are followed by the constants' ids, the shader and
 * their names. */
struct node {
    struct handle_entry entry;
    size_t references; /* handles need not be unique: Vulkan, "Object Model" */
    struct shader_info shader;
    atomic_uint totals;
    struct wgsl_entry entries[];
};

struct module_table {
    struct os_lock lock;
    atomic_bool is_used;
    struct handle_table nodes;
};

struct module_table *module_table_create(void)
{
    return calloc(1, sizeof(struct module_table));
}

static void remove_node(void *nodes, void *node)
{
    handle_table_remove(nodes, node);
    free(node);
}

void module_table_destroy(struct module_table *table)
{
    if (table)
        handle_table_free(&table->nodes, remove_node, &table->nodes);
    free(table);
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

    if (!shader.awaits_pipeline && !shader.is_live)
        *input = (struct mend_input){0};

    size_t ids_size = shader.dumped.count * sizeof *shader.dumped.ids;
    size_t size = ids_size + input->code.size + input->wgsl.size + size_of_string(input->wgsl.path);
    for (uint32_t i = 0; i < shader.entries.count; i++)
        size += sizeof *entries + size_of_string(entries[i].name);
    struct node *node = malloc(sizeof *node + size);
    if (!node)
        return NULL;

    /* First, since `entries` may begin in the node's padding, which an assignment overwrites. */
    *node = (struct node){.entry = {handle}, .references = 1};

    char *end = (char *)(node->entries + shader.entries.count);
    shader.dumped.ids = append(&end, shader.dumped.ids, ids_size);
    input->code.words = append(&end, input->code.words, input->code.size);
    input->wgsl.text = append(&end, input->wgsl.text, input->wgsl.size);
    input->wgsl.path = append(&end, input->wgsl.path, size_of_string(input->wgsl.path));
    shader.entries.items = node->entries;
    node->shader = shader;
    node->totals = shader.totals ? *shader.totals : 0;
    node->shader.totals = shader.totals ? &node->totals : NULL;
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
    struct node *same = handle_table_find(&table->nodes, (uint64_t)module);
    if (same) {
        same->references++;
        free(node);
    } else {
        handle_table_add(&table->nodes, &node->entry);
    }
    table->is_used = true;
    os_lock_release(&table->lock);
    return true;
}

const struct shader_info *module_table_find(struct module_table *table, VkShaderModule module)
{
    if (!table || !table->is_used)
        return NULL;
    os_lock_acquire(&table->lock);
    const struct node *node = handle_table_find(&table->nodes, (uint64_t)module);
    os_lock_release(&table->lock);
    return node ? &node->shader : NULL;
}

void module_table_remove(struct module_table *table, VkShaderModule module)
{
    if (!table || !table->is_used)
        return;
    os_lock_acquire(&table->lock);
    struct node *node = handle_table_find(&table->nodes, (uint64_t)module);
    if (node && --node->references == 0)
        remove_node(&table->nodes, node);
    table->is_used = table->nodes.count > 0;
    os_lock_release(&table->lock);
}
