/* Layouts and render passes. The driver keeps each until the program has destroyed it and no
 * original names it. That may be after the program's allocator has gone, so they are made without
 * one. */
#include "layer/hooks.h"
#include "layer/live/state.h"

#include <stdlib.h>

static void destroy(const struct live *live, enum retained_type type, uint64_t handle)
{
    const struct logical_device *device = live->device;

    if (type == RETAINED_RENDER_PASS)
        device->next.DestroyRenderPass(device->handle, (VkRenderPass)handle, NULL);
    else
        logical_device_destroy_layout(
            device, type == RETAINED_SET_LAYOUT ? LAYOUT_OF_SET : LAYOUT_OF_PIPELINE, handle, NULL);
}

void retained_release(struct live *live, struct retained *retained)
{
    if (--retained->references)
        return;
    handle_table_remove(&live->retained[retained->type], &retained->entry);
    while (retained->creations--)
        destroy(live, retained->type, retained->entry.handle);
    for (uint32_t i = 0; retained->type == RETAINED_PIPELINE_LAYOUT && i < retained->part_count;
         i++) {
        if (retained->parts[i].set_layout)
            retained_release(live, retained->parts[i].set_layout);
    }
    free(retained);
}

/* What is left then is what the program has not destroyed. */
static void forget(void *context, void *retained)
{
    (void)context;
    free(retained);
}

void retained_stop(struct live *live)
{
    for (size_t type = 0; type < RETAINED_TYPE_COUNT; type++)
        handle_table_free(&live->retained[type], forget, NULL);
}

/* --- Creation --- */

/* NULL if the driver has failed, or if memory runs out: the object then lives as without live mode.
 * `handle` points to the driver's answer. */
static struct retained *describe(enum retained_type type, VkResult result, const void *handle,
                                 uint32_t part_count)
{
    struct retained *retained =
        result == VK_SUCCESS ? calloc(1, sizeof *retained + part_count * sizeof *retained->parts)
                             : NULL;

    if (retained) {
        *retained = (struct retained){.type = type, .part_count = part_count};
        memcpy(&retained->entry.handle, handle, sizeof retained->entry.handle);
    }
    return retained;
}

/* A pipeline can only be made with a layout whose set layouts are there. */
static void retain_set_layouts(struct live *live, struct retained *layout,
                               const VkDescriptorSetLayout *handles)
{
    for (uint32_t i = 0; i < layout->part_count; i++) {
        struct retained *set_layout =
            handle_table_find(&live->retained[RETAINED_SET_LAYOUT], (uint64_t)handles[i]);

        if (set_layout)
            set_layout->references++;
        layout->parts[i].set_layout = set_layout;
    }
}

/* `set_layouts` are those of a pipeline layout. */
static void add(struct live *live, struct retained *fresh, const VkDescriptorSetLayout *set_layouts)
{
    if (!fresh)
        return;
    os_lock_acquire(&live->lock);
    struct retained *retained =
        handle_table_find(&live->retained[fresh->type], fresh->entry.handle);
    if (retained) {
        free(fresh);
    } else {
        retained = fresh;
        handle_table_add(&live->retained[retained->type], &retained->entry);
        if (set_layouts)
            retain_set_layouts(live, retained, set_layouts);
    }
    retained->references++;
    retained->creations++;
    os_lock_release(&live->lock);
}

void live_retain_pipeline_layout(struct live *live, VkPipelineLayout layout,
                                 const VkPipelineLayoutCreateInfo *info)
{
    add(live, describe(RETAINED_PIPELINE_LAYOUT, VK_SUCCESS, &layout, info->setLayoutCount),
        info->pSetLayouts);
}

void live_retain_set_layout(struct live *live, VkDescriptorSetLayout layout)
{
    add(live, describe(RETAINED_SET_LAYOUT, VK_SUCCESS, &layout, 0), NULL);
}

/* The two versions of a subpass have these members alike. */
#define NOTE_USES(uses, subpass)                                                                   \
    do {                                                                                           \
        for (uint32_t k = 0; k < (subpass).colorAttachmentCount; k++) {                            \
            if ((subpass).pColorAttachments[k].attachment != VK_ATTACHMENT_UNUSED)                 \
                (uses) |= SUBPASS_USES_COLOR;                                                      \
        }                                                                                          \
        if ((subpass).pDepthStencilAttachment &&                                                   \
            (subpass).pDepthStencilAttachment->attachment != VK_ATTACHMENT_UNUSED)                 \
            (uses) |= SUBPASS_USES_DEPTH;                                                          \
    } while (0)

VKAPI_ATTR VkResult VKAPI_CALL hook_CreateRenderPass(VkDevice handle,
                                                     const VkRenderPassCreateInfo *info,
                                                     const VkAllocationCallbacks *allocator,
                                                     VkRenderPass *pass)
{
    struct live *live = live_of(handle);
    VkResult result = live->device->next.CreateRenderPass(handle, info, NULL, pass);

    (void)allocator;
    struct retained *retained = describe(RETAINED_RENDER_PASS, result, pass, info->subpassCount);
    for (uint32_t i = 0; retained && i < info->subpassCount; i++)
        NOTE_USES(retained->parts[i].subpass_uses, info->pSubpasses[i]);
    add(live, retained, NULL);
    return result;
}

static VkResult create_render_pass2(struct live *live, PFN_vkCreateRenderPass2 create,
                                    const VkRenderPassCreateInfo2 *info, VkRenderPass *pass)
{
    VkResult result = create(live->device->handle, info, NULL, pass);

    struct retained *retained = describe(RETAINED_RENDER_PASS, result, pass, info->subpassCount);
    for (uint32_t i = 0; retained && i < info->subpassCount; i++)
        NOTE_USES(retained->parts[i].subpass_uses, info->pSubpasses[i]);
    add(live, retained, NULL);
    return result;
}

VKAPI_ATTR VkResult VKAPI_CALL hook_CreateRenderPass2(VkDevice handle,
                                                      const VkRenderPassCreateInfo2 *info,
                                                      const VkAllocationCallbacks *allocator,
                                                      VkRenderPass *pass)
{
    struct live *live = live_of(handle);

    (void)allocator;
    return create_render_pass2(live, live->device->next.CreateRenderPass2, info, pass);
}

VKAPI_ATTR VkResult VKAPI_CALL hook_CreateRenderPass2KHR(VkDevice handle,
                                                         const VkRenderPassCreateInfo2 *info,
                                                         const VkAllocationCallbacks *allocator,
                                                         VkRenderPass *pass)
{
    struct live *live = live_of(handle);

    (void)allocator;
    return create_render_pass2(live, live->device->next.CreateRenderPass2KHR, info, pass);
}

/* --- Destruction --- */

static void release(struct live *live, enum retained_type type, uint64_t handle)
{
    os_lock_acquire(&live->lock);
    struct retained *retained = handle_table_find(&live->retained[type], handle);
    if (retained)
        retained_release(live, retained);
    else
        destroy(live, type, handle);
    os_lock_release(&live->lock);
}

void live_release_layout(struct live *live, enum layout_kind kind, uint64_t layout)
{
    release(live, kind == LAYOUT_OF_SET ? RETAINED_SET_LAYOUT : RETAINED_PIPELINE_LAYOUT, layout);
}

VKAPI_ATTR void VKAPI_CALL hook_DestroyRenderPass(VkDevice handle, VkRenderPass pass,
                                                  const VkAllocationCallbacks *allocator)
{
    (void)allocator;
    release(live_of(handle), RETAINED_RENDER_PASS, (uint64_t)pass);
}
