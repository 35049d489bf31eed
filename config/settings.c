#include "config/settings.h"

#include "base/names.h"
#include "base/os.h"
#include "base/parse.h"
#include "base/path.h"
#include "base/text.h"
#include "config/identity/device.h"
#include "config/identity/program.h"
#include "config/rules/rule.h"

#include <stdio.h>

const struct setting setting_table[SETTING_COUNT] = {
    [SETTING_PASSES] = {"passes", "SHADERMEND_PASSES", "--passes", "LIST",
                        "passes or groups to add; NAME=VALUE gives a parameter", ','},
    [SETTING_SKIP] = {"skip", "SHADERMEND_SKIP", "--skip", "LIST",
                      "passes, groups or rule ids to leave out", ','},
    [SETTING_ONLY] = {"only", "SHADERMEND_ONLY", "--only", "LIST",
                      "the only rule ids that may apply", ','},
    [SETTING_DATABASE] = {"database", "SHADERMEND_DATABASE", "--database", "PATH",
                          "a further rule file, or a folder of them", OS_PATH_LIST_SEPARATOR, true},
    [SETTING_PYROVEIL] = {"pyroveil", "PYROVEIL_CONFIG", NULL, "FILE",
                          "a pyroveil.json, read as a rule file", 0, true},
    [SETTING_AS_DRIVER] = {"as_driver", "SHADERMEND_AS_DRIVER", "--as-driver", "LIST",
                           "match as another driver: driver=mesa_radv,version=25.2.8"},
    [SETTING_AS_APP] = {"as_app", NULL, "--as-app", "LIST",
                        "match as a program: executable=game.exe,engine=vkd3d"},
    [SETTING_DUMP] = {"dump", "SHADERMEND_DUMP", "--dump", "FOLDER",
                      "save each shader, as received and as mended", 0, true},
    [SETTING_REPLACE] = {"replace", "SHADERMEND_REPLACE", "--replace", "FOLDER",
                         "replace shaders by HASH.spv, .spvasm, .wgsl or .glsl", 0, true},
    [SETTING_VALIDATE] = {"validate", "SHADERMEND_VALIDATE", "--validate", NULL,
                          "check each result with SPIRV-Tools"},
    [SETTING_LIVE] = {"live", "SHADERMEND_LIVE", "--live", NULL,
                      "follow changes to rules and replacements while the program runs"},
    [SETTING_WATCH] = {"watch", "SHADERMEND_WATCH", "--watch", "WHAT",
                       "nan: log the first instruction that makes a NaN or an infinity"},
    /* The variable is apart, since the loader takes any value of it for "off". */
    [SETTING_DISABLE] = {"disable", NULL, NULL, NULL, "leave every shader as it is"},
    [SETTING_LOG] = {"log", "SHADERMEND_LOG", "--log", "LEVEL",
                     "off, error, warn (the default), info or debug"},
    [SETTING_LOG_FILE] = {"log_file", "SHADERMEND_LOG_FILE", "--log-file", "FILE",
                          "append the log to this file, not to standard error", 0, true},
};

const char *setting_absolute_paths(struct arena *arena, const struct setting *setting,
                                   const char *paths)
{
    const char separator[] = {setting->separator, '\0'};
    struct text all = {.arena = arena};

    for (;; paths++) {
        struct text path = {.arena = arena};

        text_append(&path, paths, strcspn(paths, separator));
        const char *absolute = path.failed ? NULL : os_absolute_path(arena, text_string(&path));
        if (!absolute)
            return NULL;
        paths += path.length;

        /* The working folder's own name may hold the separator. */
        text_format(&all, "%s%s", strpbrk(absolute, separator) ? text_string(&path) : absolute,
                    *paths ? separator : "");
        if (!*paths)
            return all.failed ? NULL : text_string(&all);
    }
}

/* One value on its way into the settings. The job's arena is for scratch. */
struct change {
    struct settings *settings;
    enum setting_id id;
    const char *value;
    bool adds; /* to the list's earlier items */
};

static bool is_on(struct job *job, const char *value)
{
    static const char *const off_then_on[] = {"0", "1", "false", "true", "no", "yes", "off", "on"};
    return names_require(job, NAMES(off_then_on), "value", value) % 2;
}

static void check_passes(struct job *job, void *list)
{
    const char *rest = list;
    pass_choices choices = {0};

    for (const char *item; (item = parse_next_item(job, &rest, ','));)
        pass_choices_add(job, &choices, item);
}

static const char *keep_value(struct job *job, const struct change *change)
{
    const char *earlier = change->settings->values[change->id];
    struct text kept = {.arena = &change->settings->arena};

    if (change->adds && earlier)
        text_format(&kept, "%s%c", earlier, setting_table[change->id].separator);
    text_format(&kept, "%s", change->value);
    if (kept.failed)
        job_fail_memory(job);
    /* An empty SETTING_ONLY lets no rule apply, whereas an unset one lets all apply. */
    return kept.length || change->id == SETTING_ONLY ? kept.bytes : NULL;
}

static void apply(struct job *job, void *data)
{
    static const char *const watched[] = {"off", "nan"};
    const struct change *change = data;
    struct settings *settings = change->settings;
    const char *kept = keep_value(job, change);

    if (change->id == SETTING_PASSES)
        check_passes(job, (void *)change->value);
    else if (change->id == SETTING_VALIDATE)
        settings->validate = is_on(job, change->value);
    else if (change->id == SETTING_LIVE)
        settings->live = is_on(job, change->value);
    else if (change->id == SETTING_DISABLE)
        settings->disable = is_on(job, change->value);
    else if (change->id == SETTING_WATCH)
        settings->watches_nan = names_require(job, NAMES(watched), "value", change->value);
    else if (change->id == SETTING_LOG)
        settings->log.level = names_require(job, NAMES(log_level_names), "level", change->value);
    else if (change->id == SETTING_LOG_FILE)
        settings->log.path = kept;
    settings->values[change->id] = kept;
}

static bool change_setting(struct change change, struct failure *why)
{
    struct device device = {0};
    struct program program = {0};
    struct job job = {0};

    if (change.id == SETTING_AS_DRIVER && !device_spoof(&device, change.value, why))
        return false;
    if (change.id == SETTING_AS_APP && !program_spoof(&program, change.value, why))
        return false;
    bool done = job_run(&job, apply, &change);
    *why = job.failure;
    job_free(&job);
    return done;
}

void settings_init(struct settings *settings)
{
    *settings = (struct settings){.log.level = LOG_WARN};
}

bool settings_set(struct settings *settings, enum setting_id id, const char *value,
                  struct failure *why)
{
    bool adds = setting_table[id].separator && settings->given >> id & 1;

    if (!change_setting((struct change){settings, id, value ? value : "1", adds}, why))
        return false;
    settings->given |= UINT32_C(1) << id;
    return true;
}

/* Drops only the unknown names, so that the other passes of the list still run. */
static const char *without_bad_passes(struct settings *settings, const char *name, const char *list)
{
    struct text good = {.arena = &settings->arena};

    for (size_t length; *list; list += length + (list[length] == ',')) {
        struct job job = {0};
        struct text item = {.arena = &job.arena};

        length = strcspn(list, ",");
        text_append(&item, list, length);
        if (job_run(&job, check_passes, item.bytes))
            text_format(&good, "%s%s", good.length ? "," : "", text_string(&item));
        else
            log_write(&settings->log, LOG_WARN, "%s: an item is left out: %s", name,
                      job.failure.message);
        job_free(&job);
    }
    return text_string(&good);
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

/* --- Sources --- */

/* The question for one setting's value. */
struct lookup {
    const struct setting *setting;
    struct application_settings application;
    struct arena *arena;
};

struct answer {
    char name[48];       /* the source's own, for messages */
    const char *value;   /* as a variable spells it; NULL where unset */
    const char *problem; /* why what is set is no value */
};

static struct answer answer_named(const char *prefix, const char *name)
{
    struct answer answer = {0};

    snprintf(answer.name, sizeof answer.name, "%s%s", prefix, name);
    return answer;
}

static struct answer from_variable(const struct lookup *lookup)
{
    if (!lookup->setting->variable)
        return (struct answer){0};
    struct answer answer = answer_named("", lookup->setting->variable);

    answer.value = os_variable(answer.name);
    return answer;
}

static struct answer from_property(const struct lookup *lookup)
{
    struct answer answer = answer_named("debug.shadermend.", lookup->setting->key);

    answer.value = os_property(lookup->arena, answer.name);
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
    struct answer answer = answer_named("the layer setting ", lookup->setting->key);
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

/* The first with a good value decides. The user outranks the application, as in Khronos's
 * Vulkan-Utility-Libraries, docs/layer_configuration.md. */
static struct answer (*const sources[])(const struct lookup *) = {
    from_variable,
    from_property,
    from_application,
};

static bool has_relative_path(const struct setting *setting, const char *paths)
{
    const char separator[] = {setting->separator, '\0'};

    for (; *(paths += strspn(paths, separator)); paths += strcspn(paths, separator)) {
        if (!path_is_absolute(paths))
            return true;
    }
    return false;
}

/* False, with a warning, for a bad one. */
static bool take(struct settings *settings, enum setting_id id, struct answer answer)
{
    const struct setting *setting = &setting_table[id];
    struct failure why;

    if (answer.value && setting->is_path && has_relative_path(setting, answer.value) &&
        !os_has_working_folder())
        answer.problem = "an app has no working folder, so a path must be absolute";
    if (answer.value && id == SETTING_PASSES)
        answer.value = without_bad_passes(settings, answer.name, answer.value);
    if (!answer.problem && change_setting((struct change){settings, id, answer.value}, &why)) {
        struct text name = {.arena = &settings->arena};

        text_format(&name, "%s", answer.name);
        settings->names[id] = name.bytes;
        return true;
    }
    log_write(&settings->log, LOG_WARN, "%s is ignored: %s", answer.name,
              answer.problem ? answer.problem : why.message);
    return false;
}

static void check_key(struct job *job, void *key)
{
    names_require(job, NAMES_OF(setting_table, key), "key", key);
}

static void warn_of_unknown_keys(const struct log *log, struct application_settings application)
{
    for (size_t i = 0; i < application.count; i++) {
        struct job job = {0};

        if (!job_run(&job, check_key, (void *)application.items[i].key))
            log_write(log, LOG_WARN, "a layer setting is ignored: %s", job.failure.message);
        job_free(&job);
    }
}

void settings_read(struct settings *settings, struct application_settings application)
{
    settings_init(settings);

    /* Backwards, so that the log is set up before anything else can need it. */
    for (unsigned id = SETTING_COUNT; id-- > 0;) {
        const struct lookup lookup = {&setting_table[id], application, &settings->arena};

        for (size_t i = 0; i < COUNT_OF(sources); i++) {
            struct answer answer = sources[i](&lookup);

            if ((answer.value || answer.problem) && take(settings, id, answer))
                break;
        }
    }
    warn_of_unknown_keys(&settings->log, application);
    if (settings->live)
        make_paths_absolute(settings);
}

void settings_from_environment(struct settings *settings)
{
    settings_read(settings, (struct application_settings){0});
}

const char *settings_name(const struct settings *settings, enum setting_id id)
{
    if (settings->given >> id & 1)
        return setting_table[id].flag;
    return settings->names[id] ? settings->names[id] : setting_table[id].variable;
}

void settings_free(struct settings *settings)
{
    arena_free(&settings->arena);
}

bool settings_layer_is_disabled(void)
{
    /* Any value, even 0: that is how the loader reads it for the implicit layer. */
    return os_variable("SHADERMEND_DISABLE") != NULL;
}
