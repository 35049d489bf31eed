#include "config/settings.h"

#include "base/names.h"
#include "base/os.h"
#include "base/parse.h"
#include "base/path.h"
#include "base/text.h"
#include "config/identity/device.h"
#include "config/identity/program.h"
#include "config/rules/rule.h"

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

    if (change.id == SETTING_AS_DRIVER && !device_spoof(&device, change.value, why))
        return false;
    if (change.id == SETTING_AS_APP && !program_spoof(&program, change.value, why))
        return false;
    return job_run_once(apply, &change, why);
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

static bool has_relative_path(const struct setting *setting, const char *paths)
{
    const char separator[] = {setting->separator, '\0'};

    for (; *(paths += strspn(paths, separator)); paths += strcspn(paths, separator)) {
        if (!path_is_absolute(paths))
            return true;
    }
    return false;
}

bool settings_take(struct settings *settings, enum setting_id id, const char *name,
                   const char *value, struct failure *why)
{
    const struct setting *setting = &setting_table[id];
    struct text kept_name = {.arena = &settings->arena};

    if (setting->is_path && has_relative_path(setting, value) && !os_has_working_folder())
        return failure_set(why, FAILURE_MALFORMED,
                           "an app has no working folder, so a path must be absolute");
    if (id == SETTING_PASSES)
        value = without_bad_passes(settings, name, value);
    if (!change_setting((struct change){settings, id, value}, why))
        return false;
    text_format(&kept_name, "%s", name);
    settings->names[id] = kept_name.bytes;
    return true;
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
    /* Any value, even 0 or an empty one: that is how the loader reads it for the implicit layer. */
    return os_has_variable("SHADERMEND_DISABLE");
}
