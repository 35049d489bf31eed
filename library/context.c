#include "library/context.h"

#include "library/options.h"
#include "library/target.h"

#include <stdio.h>
#include <stdlib.h>

LIBRARY_OPTIONS_END_WITH(struct shadermend_context_options, rule_count);

/* A context with all that it points to. */
struct whole_context {
    struct shadermend_context context;
    struct library_target target;
    struct settings settings;
    struct database database;
    struct plan *plan;
};

const char *shadermend_version(void)
{
    return SHADERMEND_VERSION;
}

static bool fail_option(struct library_result *result, const char *name, const struct failure *why)
{
    char message[sizeof why->message + 16];

    snprintf(message, sizeof message, "%s: %s", name, why->message);
    return library_result_fail(result, message);
}

static bool read_settings(struct library_result *result, struct settings *settings,
                          const struct shadermend_context_options *options)
{
    const struct {
        enum setting_id id;
        const char *name, *value;
    } rows[] = {
        {SETTING_AS_DRIVER, "driver", options->driver}, {SETTING_AS_APP, "app", options->app},
        {SETTING_PASSES, "passes", options->passes},    {SETTING_SKIP, "skip", options->skip},
        {SETTING_ONLY, "only", options->only},
    };
    struct failure why;

    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        if (rows[i].value && !settings_set(settings, rows[i].id, rows[i].value, &why))
            return fail_option(result, rows[i].name, &why);
        settings->names[rows[i].id] = rows[i].name;
    }
    settings->given = 0; /* so that messages name no flag */
    return true;
}

static bool add_rule_file(struct database *database, struct shadermend_text file)
{
    struct wgsl_source text = library_text_bytes(file);

    return database_add_bytes(database, file.name ? file.name : "(rules)", text.text, text.size);
}

/* A broken rule is an error, though the layer only warns: a build must not ship shaders that lack
 * a cure. */
static bool read_rules(struct library_result *result, struct database *database,
                       const struct shadermend_context_options *options)
{
    if (options->rule_count && !options->rules)
        return library_result_fail(result, "`rules` is NULL, though `rule_count` is not 0");

    bool done = database_add_built_in(database);
    for (size_t i = 0; done && i < options->rule_count; i++)
        done = add_rule_file(database, options->rules[i]);
    result->lacks_memory |= !done;

    VECTOR_FOR_EACH(const struct problem, problem, &database->problems)
        library_result_add(result, SHADERMEND_ERROR, problem->place, problem->message);
    VECTOR_FOR_EACH(const struct problem, warning, &database->warnings)
        library_result_add(result, SHADERMEND_WARNING, warning->place, warning->message);
    return done && !database->problems.count;
}

static bool set_up(struct library_result *result, struct whole_context *whole,
                   const struct shadermend_context_options *options)
{
    struct companion none;
    struct failure why;

    if (options->target && !library_target_read(&whole->target, options->target, &why))
        return fail_option(result, "target", &why);
    if (!read_settings(result, &whole->settings, options) ||
        !read_rules(result, &whole->database, options))
        return false;
    whole->plan = plan_make_for_target(&whole->database, &whole->settings,
                                       options->target ? &whole->target.for_plan : NULL);
    if (!whole->plan)
        return false;

    companion_link(&none, whole->plan, NULL, NULL);
    logger_check_companion(&(struct logger){whole->plan}, &none);
    whole->context = (struct shadermend_context){
        whole->plan, options->target ? &whole->target.for_compiler : NULL};
    return true;
}

struct shadermend_context *library_context_create(struct library_result *result,
                                                  const struct shadermend_context_options *given)
{
    struct shadermend_context_options options;
    struct os_float_mode callers_mode;

    if (!library_options_read(result, given, &options, sizeof options))
        return NULL;
    struct whole_context *whole = calloc(1, sizeof *whole);
    if (!whole) {
        result->lacks_memory = true;
        return NULL;
    }

    settings_init(&whole->settings);
    whole->settings.log = result->log;
    os_float_mode_reset(&callers_mode);
    bool done = set_up(result, whole, &options);
    os_float_mode_restore(&callers_mode);
    whole->settings.log = (struct log){.level = LOG_OFF};

    if (done)
        return &whole->context;
    shadermend_context_free(&whole->context);
    return NULL;
}

const struct shadermend_result *
shadermend_context_create(const struct shadermend_context_options *options,
                          struct shadermend_context **context)
{
    struct library_result *result = library_result_new();
    struct shadermend_context *made = result ? library_context_create(result, options) : NULL;
    const struct shadermend_result *finished = library_result_finish(result);

    if (!finished->succeeded || !context) {
        shadermend_context_free(made);
        made = NULL;
    }
    if (context)
        *context = made;
    return finished;
}

void shadermend_context_free(struct shadermend_context *context)
{
    struct whole_context *whole = (struct whole_context *)context;

    if (whole) {
        plan_free(whole->plan);
        database_free(&whole->database);
        settings_free(&whole->settings);
        free(whole);
    }
}
