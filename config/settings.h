/* What the user asks for, through flags, variables, Android's properties, vk_layer_settings.txt or
 * the application's VK_EXT_layer_settings. One table describes all, so that they cannot drift
 * apart. */
#ifndef CONFIG_SETTINGS_H
#define CONFIG_SETTINGS_H

#include "base/job.h"
#include "base/log.h"

enum setting_id {
    SETTING_PASSES,
    SETTING_SKIP,
    SETTING_ONLY,
    SETTING_DATABASE,
    SETTING_PYROVEIL,
    SETTING_AS_DRIVER,
    SETTING_AS_APP,
    SETTING_DUMP,
    SETTING_REPLACE,
    SETTING_VALIDATE,
    SETTING_LIVE,
    SETTING_WATCH,
    SETTING_DISABLE,
    SETTING_LOG,
    SETTING_LOG_FILE,
    SETTING_COUNT,
};

struct setting {
    const char *key;      /* for the application, the file and properties */
    const char *variable; /* or NULL */
    const char *flag;     /* with its dashes; or NULL */
    const char *argument; /* for the help text; NULL for a switch */
    const char *summary;
    char separator; /* between the items of a list; 0 for a single value */
    bool is_path;   /* the value, or each item, names a file or folder */
};

extern const struct setting setting_table[SETTING_COUNT];

/* A value that holds paths, in a form that holds after a change of folder. NULL without memory. */
const char *setting_absolute_paths(struct arena *arena, const struct setting *setting,
                                   const char *paths);

/* The strings belong to `arena`. Everything that is made from settings points into them. */
struct settings {
    const char *values[SETTING_COUNT]; /* as a variable spells them; NULL where unset */
    const char *names[SETTING_COUNT];  /* of the variable or the like that gave each value */
    const char *file; /* the vk_layer_settings.txt, if it has a value for this layer */
    bool validate, live, watches_nan, disable;
    struct log log;

    uint32_t given; /* bit i: settings_set() has been called for setting i */
    struct arena arena;
};

/* The defaults, with no variable read. */
void settings_init(struct settings *settings);

/* A VkLayerSettingEXT for this layer. */
struct application_setting {
    const char *key;
    enum { APPLICATION_STRINGS, APPLICATION_BOOLEANS, APPLICATION_NUMBERS } type;
    uint32_t count;
    const char *const *strings;
    bool is_true; /* the first of the booleans */
};

struct application_settings {
    const struct application_setting *items;
    size_t count;
};

/* After settings_init(). Takes each setting from a variable, or else a property, the file or the
 * application. What is wrong in one is a warning, and the rest holds. */
void settings_read(struct settings *settings, struct application_settings application);

/* The defaults, then variables and properties alone. */
void settings_from_environment(struct settings *settings);

/* Applies a flag; a switch takes NULL. It replaces the variable, but a list's second flag adds to
 * the first. On false nothing has changed, and `why` says what is wrong with the value. */
bool settings_set(struct settings *settings, enum setting_id id, const char *value,
                  struct failure *why);

/* The same for a value from the source `name`, which replaces any other. Unknown passes are left
 * out of their list, each with a warning. */
bool settings_take(struct settings *settings, enum setting_id id, const char *name,
                   const char *value, struct failure *why);

/* For messages: the flag, variable, property, line or key that gave the value. */
const char *settings_name(const struct settings *settings, enum setting_id id);

void settings_free(struct settings *settings);

/* Whether the off switch, SHADERMEND_DISABLE, is on. It outranks `disable`. */
bool settings_layer_is_disabled(void);

#endif
