/* Any text as settings, in three parts: a vk_layer_settings.txt, the application's
 * VK_EXT_layer_settings, and flags. */
#include "layer/device/layer_settings.h"
#include "tests/fuzz/planning.h"
#include "tests/fuzz/text_input.h"
#include "tests/support/support.h"

enum { LINE_LIMIT = 32, VALUE_LIMIT = 8 };

/* A line is "KEY VALUE...", after a character for the type: `s`trings, `b`ooleans, or else numbers.
 * With `o` it is for another layer. */
static VkLayerSettingEXT read_setting(struct arena *arena, char *line)
{
    VkLayerSettingEXT setting = {*line == 'o' ? TEST_VALIDATION_LAYER : TEST_LAYER, line + !!*line,
                                 *line == 's'   ? VK_LAYER_SETTING_TYPE_STRING_EXT
                                 : *line == 'b' ? VK_LAYER_SETTING_TYPE_BOOL32_EXT
                                                : VK_LAYER_SETTING_TYPE_INT32_EXT};
    const char *strings[VALUE_LIMIT];
    uint32_t numbers[VALUE_LIMIT], count = 0;

    for (char *space = line; count < VALUE_LIMIT && (space = strchr(space, ' ')); count++) {
        *space++ = '\0';
        strings[count] = space;
        numbers[count] = *space & 1;
    }
    setting.valueCount = count;
    if (count)
        setting.pValues = setting.type == VK_LAYER_SETTING_TYPE_STRING_EXT
                              ? test_copy(arena, strings, count * sizeof *strings)
                              : test_copy(arena, numbers, count * sizeof *numbers);
    return setting;
}

static void read_file_and_application(struct arena *arena, struct settings *settings, char *lines)
{
    VkLayerSettingEXT items[LINE_LIMIT];
    VkLayerSettingsCreateInfoEXT given = {VK_STRUCTURE_TYPE_LAYER_SETTINGS_CREATE_INFO_EXT,
                                          .pSettings = items};

    while (lines && given.settingCount < LINE_LIMIT)
        items[given.settingCount++] = read_setting(arena, input_next_line(&lines));
    settings_read(settings, layer_settings_find(arena, &(VkInstanceCreateInfo){.pNext = &given}));
}

/* Line i is the value of setting i. */
static void set_flags(struct settings *settings, char *lines)
{
    for (unsigned id = 0; lines; id = (id + 1) % SETTING_COUNT) {
        const char *line = input_next_line(&lines);
        struct failure why;

        if (*line && setting_table[id].flag)
            settings_set(settings, id, setting_table[id].argument ? line : NULL, &why);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static struct database database;
    struct arena arena = {0};
    struct input input = {data, size};
    struct os_file file = input_next_part(&arena, &input);
    struct settings settings;

    if (!database.rules.count)
        database_add_built_in(&database);
    fuzz_write_file("vk_layer_settings.txt", file.bytes, file.size);
    settings_init(&settings);
    settings.log = silent_log;
    read_file_and_application(&arena, &settings, input_next_part(&arena, &input).bytes);
    set_flags(&settings, input_next_part(&arena, &input).bytes);

    /* Nothing may be read where the fuzzer pleases. */
    settings.values[SETTING_REPLACE] = NULL;
    try_planning(&database, &settings);
    settings_free(&settings);
    arena_free(&arena);
    return 0;
}
