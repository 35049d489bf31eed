#include "layer/device/layer_settings.h"

#include "vk/chain.h"

#include <string.h>

static struct application_setting convert(const VkLayerSettingEXT *given)
{
    struct application_setting setting = {given->pSettingName, APPLICATION_NUMBERS,
                                          given->valueCount};

    if (given->type == VK_LAYER_SETTING_TYPE_STRING_EXT) {
        setting.type = APPLICATION_STRINGS;
        setting.strings = given->pValues;
    } else if (given->type == VK_LAYER_SETTING_TYPE_BOOL32_EXT) {
        setting.type = APPLICATION_BOOLEANS;
        setting.is_true = given->valueCount && *(const VkBool32 *)given->pValues;
    }
    return setting;
}

/* Returns their number, and writes them unless `items` is NULL. */
static size_t collect(const VkInstanceCreateInfo *info, struct application_setting *items)
{
    size_t count = 0;

    CHAIN_FOR_EACH(link, info->pNext) {
        const VkLayerSettingsCreateInfoEXT *given = (const void *)link;

        if (link->sType != VK_STRUCTURE_TYPE_LAYER_SETTINGS_CREATE_INFO_EXT)
            continue;
        for (uint32_t i = 0; i < given->settingCount; i++) {
            if (strcmp(given->pSettings[i].pLayerName, SHADERMEND_LAYER_NAME) != 0)
                continue;
            if (items)
                items[count] = convert(&given->pSettings[i]);
            count++;
        }
    }
    return count;
}

struct application_settings layer_settings_find(struct arena *arena,
                                                const VkInstanceCreateInfo *info)
{
    size_t count = collect(info, NULL);
    struct application_setting *items = count ? arena_allocate(arena, count * sizeof *items) : NULL;

    return (struct application_settings){items, items ? collect(info, items) : 0};
}
