#include "layer/shaders/layout_table.h"

#include "layer/handle_table.h"

#include <stdlib.h>

/* A pipeline layout has its own copy, since the program may destroy the set layouts. */
struct layout {
    struct handle_entry entry;
    size_t references; /* handles need not be unique: Vulkan, "Object Model" */
    uint32_t count;
    struct pass_binding bindings[];
};

struct layout_table {
    struct os_lock lock;
    struct handle_table layouts[LAYOUT_KIND_COUNT];
};

struct layout_table *layout_table_create(void)
{
    return calloc(1, sizeof(struct layout_table));
}

static void remove_layout(void *layouts, void *layout)
{
    handle_table_remove(layouts, layout);
    free(layout);
}

void layout_table_destroy(struct layout_table *table)
{
    for (size_t kind = 0; table && kind < LAYOUT_KIND_COUNT; kind++)
        handle_table_free(&table->layouts[kind], remove_layout, &table->layouts[kind]);
    free(table);
}

/* --- Under the lock --- */

/* NULL if memory runs out, or if the handle is known and now has one more reference. */
static struct layout *add(struct handle_table *layouts, uint64_t handle, uint32_t count)
{
    struct layout *same = handle_table_find(layouts, handle);
    struct layout *layout = same ? NULL : malloc(sizeof *layout + count * sizeof *layout->bindings);

    if (same)
        same->references++;
    if (layout) {
        *layout = (struct layout){{handle}, 1, count};
        handle_table_add(layouts, &layout->entry);
    }
    return layout;
}

/* Returns their number. `out` may be NULL. A library's layout may have gaps among its sets. */
static uint32_t collect(struct layout_table *table, struct stage_layout from,
                        struct pass_binding *out)
{
    const struct layout *whole =
        handle_table_find(&table->layouts[LAYOUT_OF_PIPELINE], (uint64_t)from.pipeline);
    uint32_t count = whole ? whole->count : 0;

    if (whole && out)
        memcpy(out, whole->bindings, count * sizeof *out);
    for (uint32_t set = 0; set < from.set_count; set++) {
        const struct layout *part =
            handle_table_find(&table->layouts[LAYOUT_OF_SET], (uint64_t)from.sets[set]);

        for (uint32_t i = 0; part && i < part->count; i++, count++) {
            if (out)
                out[count] =
                    (struct pass_binding){set, part->bindings[i].binding, part->bindings[i].count};
        }
    }
    return count;
}

/* --- Taking it --- */

void layout_table_add_set(struct layout_table *table, VkDescriptorSetLayout handle,
                          const VkDescriptorSetLayoutCreateInfo *info)
{
    if (!table)
        return;
    os_lock_acquire(&table->lock);
    struct layout *layout =
        add(&table->layouts[LAYOUT_OF_SET], (uint64_t)handle, info->bindingCount);
    if (layout) {
        for (uint32_t i = 0; i < layout->count; i++)
            layout->bindings[i] = (struct pass_binding){0, info->pBindings[i].binding,
                                                        info->pBindings[i].descriptorCount};
        qsort(layout->bindings, layout->count, sizeof *layout->bindings, pass_compare_bindings);
    }
    os_lock_release(&table->lock);
}

void layout_table_add_pipeline(struct layout_table *table, VkPipelineLayout handle,
                               const VkPipelineLayoutCreateInfo *info)
{
    struct stage_layout sets = {.sets = info->pSetLayouts, .set_count = info->setLayoutCount};

    if (!table)
        return;
    os_lock_acquire(&table->lock);
    struct layout *layout =
        add(&table->layouts[LAYOUT_OF_PIPELINE], (uint64_t)handle, collect(table, sets, NULL));
    if (layout)
        collect(table, sets, layout->bindings);
    os_lock_release(&table->lock);
}

void layout_table_remove(struct layout_table *table, enum layout_kind kind, uint64_t handle)
{
    if (!table)
        return;
    os_lock_acquire(&table->lock);
    struct layout *layout = handle_table_find(&table->layouts[kind], handle);
    if (layout && --layout->references == 0)
        remove_layout(&table->layouts[kind], layout);
    os_lock_release(&table->lock);
}

void layout_table_read(struct layout_table *table, struct stage_layout layout, struct arena *arena,
                       struct mend_stage *stage)
{
    if (!table)
        return;
    os_lock_acquire(&table->lock);
    uint32_t count = collect(table, layout, NULL);
    struct pass_binding *bindings = count ? arena_allocate(arena, count * sizeof *bindings) : NULL;

    stage->bindings = bindings;
    stage->binding_count = bindings ? collect(table, layout, bindings) : 0;
    os_lock_release(&table->lock);
}
