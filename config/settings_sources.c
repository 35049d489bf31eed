/* Where a setting may come from, and which source outranks which. */
#include "config/settings.h"

#include "base/names.h"
#include "base/os.h"
#include "base/text.h"
#include "config/settings_file.h"

#include <stdio.h>

/* The question for one setting's value. */
struct lookup {
    const struct setting *setting;
    const struct settings_file *file;
    struct application_settings application;
    struct arena *arena;
};

struct answer {
    char name[512];      /* the source's own, for messages */
    const char *value;   /* as a variable spells it; NULL where unset */
    const char *problem; /* why what is set is no value */
};

static struct answer PRINTF_LIKE(1, 2) answer_named(const char *format, ...)
{
    struct answer answer = {0};
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(answer.name, sizeof answer.name, format, arguments);
    va_end(arguments);
    return answer;
}

static struct answer from_variable(const struct lookup *lookup)
{
    if (!lookup->setting->variable)
        return (struct answer){0};
    struct answer answer = answer_named("%s", lookup->setting->variable);

    answer.value = os_variable(answer.name);
    return answer;
}

/* Not their shorter forms, VK_POLYFILL_KEY and VK_KEY: a VK_LOG or VK_DISABLE is hardly for us. */
static struct answer from_khronos_variable(const struct lookup *lookup)
{
    struct answer answer = answer_named("VK_" SETTINGS_PREFIX "_%s", lookup->setting->key);

    for (char *c = answer.name; *c; c++) {
        if (*c >= 'a' && *c <= 'z')
            *c = (char)(*c - 'a' + 'A');
    }
    answer.value = os_variable(answer.name);
    return answer;
}

static struct answer property_under(const char *prefix, const struct lookup *lookup)
{
    if (!OS_ANDROID)
        return (struct answer){0};
    struct answer answer = answer_named("debug.%s.%s", prefix, lookup->setting->key);

    answer.value = os_property(lookup->arena, answer.name);
    return answer;
}

static struct answer from_property(const struct lookup *lookup)
{
    return property_under("shadermend", lookup);
}

static struct answer from_khronos_property(const struct lookup *lookup)
{
    return property_under("vulkan." SETTINGS_PREFIX, lookup);
}

static struct answer from_file(const struct lookup *lookup)
{
    const struct settings_line *line = &lookup->file->lines[lookup->setting - setting_table];

    if (!line->value)
        return (struct answer){0};
    struct answer answer =
        answer_named("%s:%u: %s", lookup->file->path, line->number, lookup->setting->key);

    answer.value = line->value;
    return answer;
}

/* What stands between the strings of a list, or 0. A description's items are a list too. */
static char joiner_of(const struct setting *setting)
{
    enum setting_id id = (enum setting_id)(setting - setting_table);
    return id == SETTING_AS_DRIVER || id == SETTING_AS_APP ? ',' : setting->separator;
}

static struct answer spell(const struct lookup *lookup, const struct application_setting *given)
{
    const char joiner[] = {joiner_of(lookup->setting), '\0'};
    bool is_switch = !lookup->setting->argument;
    struct answer answer = answer_named("the layer setting %s", lookup->setting->key);
    struct text value = {.arena = lookup->arena};

    if (!*joiner && given->count != 1) {
        answer.problem = "it takes one value";
    } else if (given->type == APPLICATION_BOOLEANS && is_switch) {
        answer.value = given->is_true ? "1" : "0";
    } else if (given->type != APPLICATION_STRINGS) {
        answer.problem = is_switch ? "it takes a boolean" : "it takes strings";
    } else {
        for (uint32_t i = 0; i < given->count; i++)
            text_format(&value, "%s%s", i ? joiner : "", given->strings[i]);
        answer.value = value.failed ? NULL : text_string(&value);
    }
    return answer;
}

/* Of two with one key the first counts. Vulkan, "VkLayerSettingEXT". */
static struct answer from_application(const struct lookup *lookup)
{
    for (size_t i = 0; i < lookup->application.count; i++) {
        if (text_equal_ignoring_case(lookup->application.items[i].key, lookup->setting->key))
            return spell(lookup, &lookup->application.items[i]);
    }
    return (struct answer){0};
}

/* The first with a good value decides. The order is that of Khronos's Vulkan-Utility-Libraries,
 * docs/layer_configuration.md. */
static struct answer (*const sources[])(const struct lookup *) = {
    from_variable, from_khronos_variable, from_property, from_khronos_property,
    from_file,     from_application,
};

/* False where there is no value, and with a warning for a bad one. */
static bool take(struct settings *settings, enum setting_id id, const struct answer *answer)
{
    struct failure why;

    if (!answer->value && !answer->problem)
        return false;
    if (!answer->problem && settings_take(settings, id, answer->name, answer->value, &why))
        return true;
    log_write(&settings->log, LOG_WARN, "%s is ignored: %s", answer->name,
              answer->problem ? answer->problem : why.message);
    return false;
}

static void check_key(struct job *job, void *key)
{
    names_require(job, NAMES_OF(setting_table, key), "key", key);
}

static void warn_of_unknown_keys(const struct log *log, struct application_settings application)
{
    for (size_t i = 0; i < application.count; i++) {
        struct failure why;

        if (!job_run_once(check_key, (void *)application.items[i].key, &why))
            log_write(log, LOG_WARN, "a layer setting is ignored: %s", why.message);
    }
}

/* Live mode reads its files again, and the program may have changed its folder by then. */
static void make_paths_absolute(struct settings *settings)
{
    for (unsigned id = 0; id < SETTING_COUNT; id++) {
        const char *value = settings->values[id];

        if (value && setting_table[id].is_path &&
            (value = setting_absolute_paths(&settings->arena, &setting_table[id], value)))
            settings->values[id] = value;
    }
}

static void read_sources(struct settings *settings, const struct settings_file *file,
                         struct application_settings application)
{
    /* Backwards, so that the log is set up before anything else can need it. */
    for (unsigned id = SETTING_COUNT; id-- > 0;) {
        const struct lookup lookup = {&setting_table[id], file, application, &settings->arena};

        for (size_t i = 0; i < COUNT_OF(sources); i++) {
            struct answer answer = sources[i](&lookup);

            if (take(settings, id, &answer))
                break;
        }
    }
    if (settings->live)
        make_paths_absolute(settings);
}

void settings_read(struct settings *settings, struct application_settings application)
{
    struct settings_file file;

    settings_file_read(&file);
    read_sources(settings, &file, application);
    settings_file_log(&file, &settings->log);
    warn_of_unknown_keys(&settings->log, application);
    if (file.has_values) {
        struct text path = {.arena = &settings->arena};

        text_format(&path, "%s", file.path);
        settings->file = path.bytes;
    }
    settings_file_free(&file);
}

void settings_from_environment(struct settings *settings)
{
    settings_init(settings);
    read_sources(settings, &(struct settings_file){0}, (struct application_settings){0});
}
