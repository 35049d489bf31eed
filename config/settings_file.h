/* vk_layer_settings.txt, which all layers share and vkconfig writes. Khronos's
 * Vulkan-Utility-Libraries, docs/layer_configuration.md. */
#ifndef CONFIG_SETTINGS_FILE_H
#define CONFIG_SETTINGS_FILE_H

#include "config/settings.h"

/* By the convention: the layer's name in lower case, without VK_LAYER_. */
#define SETTINGS_PREFIX "shadermend_polyfill"

enum { SETTINGS_WARNING_LIMIT = 10 };

struct settings_line {
    const char *value; /* as a variable spells it; NULL where unset */
    unsigned number;
};

/* All zeros is no file. */
struct settings_file {
    const char *path;
    struct settings_line lines[SETTING_COUNT];
    bool has_values;

    /* These wait, since the file itself may say where the log goes. */
    const char *why_unread;
    const char *warnings[SETTINGS_WARNING_LIMIT];
    unsigned bad_line_count;

    struct job job; /* holds the strings */
};

/* Reads the first file that there is, if any. It never waits for a pipe. */
void settings_file_read(struct settings_file *file);

/* Tells of the file and of what is wrong in it. */
void settings_file_log(const struct settings_file *file, const struct log *log);

void settings_file_free(struct settings_file *file);

#endif
