/* Compiling and mending. */
#include "library/context.h"
#include "library/options.h"
#include "library/reflection.h"

LIBRARY_OPTIONS_END_WITH(struct shadermend_compile_options, override_count);

struct mend_result library_mend(const struct shadermend_context *context, const char *name,
                                struct mend_input input, struct arena *arena, const struct log *log)
{
    struct logger own = {context->plan, .offline = true};
    struct logged_shader logged = {context->logger ? context->logger : &own, &input, arena, name,
                                   .log = log};

    input.target = input.target ? input.target : context->target;
    input.tools = context->tools;
    input.glsl = context->glsl;
    input.offline = true;
    log_input(&logged);
    struct mend_result result = mend_shader(context->plan, &input, arena);
    log_result(&logged, &result);
    result.incomplete |= logged.dump_failed;
    return result;
}

static void mend_into(struct library_result *result, const struct shadermend_context *context,
                      const char *name, struct mend_input input)
{
    struct shadermend_context *defaults = NULL;

    if (!context)
        context = defaults = library_context_create(result, NULL);
    if (context)
        library_result_take(result, &input,
                            library_mend(context, name, input, &result->arena,
                                         context->logger ? NULL : &result->log));
    shadermend_context_free(defaults);
}

static bool read_pipeline(struct library_result *result,
                          const struct shadermend_compile_options *options,
                          struct wgsl_pipeline *pipeline)
{
    static const enum wgsl_kept_overrides kept[] = {
        [SHADERMEND_KEEP_DEFAULTED] = WGSL_KEEP_DEFAULTED,
        [SHADERMEND_KEEP_ALL] = WGSL_KEEP_ALL,
        [SHADERMEND_KEEP_NONE] = WGSL_KEEP_NONE,
    };
    size_t count = options->override_count;
    struct wgsl_override_value *values = NULL;

    if ((size_t)options->keep_overrides >= COUNT_OF(kept))
        return library_result_fail(result, "`keep_overrides` has an unknown value");
    if (count && !options->overrides)
        return library_result_fail(result, "`overrides` is NULL, though `override_count` is not 0");
    if (count && (count > SIZE_MAX / sizeof *values ||
                  !(values = arena_allocate(&result->arena, count * sizeof *values)))) {
        result->lacks_memory = true;
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        const struct shadermend_override_value *given = &options->overrides[i];

        if (!given->name)
            return library_result_fail(result, "a value for an override has no name");
        values[i] = (struct wgsl_override_value){.name = given->name, .number = given->value};
    }
    *pipeline = (struct wgsl_pipeline){.entry_point = options->entry_point,
                                       .values = values,
                                       .value_count = count,
                                       .keeps = kept[options->keep_overrides]};
    return true;
}

static const struct shadermend_result *compile(const struct shadermend_context *context,
                                               struct shadermend_text source,
                                               const struct shadermend_compile_options *options,
                                               bool only_reflects)
{
    struct library_result *result = library_result_new();
    struct shadermend_compile_options known;
    struct wgsl_pipeline pipeline;

    if (result && library_options_read(result, options, &known, sizeof known) &&
        read_pipeline(result, &known, &pipeline)) {
        struct reflection_request reflection = {&result->arena};
        struct mend_input input = {
            .wgsl = library_text_bytes(source),
            .debug_info = known.debug_info,
            .inspect = known.reflect || only_reflects ? reflection_inspect : NULL,
            .inspect_data = &reflection,
            .pipeline = &pipeline,
        };
        pipeline.is_partial = only_reflects;
        mend_into(result, context, source.name, input);
        if (!result->mended.why)
            result->given.reflection = reflection.answer;
    }
    return library_result_finish(result);
}

const struct shadermend_result *shadermend_compile(const struct shadermend_context *context,
                                                   struct shadermend_text source,
                                                   const struct shadermend_compile_options *options)
{
    return compile(context, source, options, false);
}

const struct shadermend_result *shadermend_reflect(const struct shadermend_context *context,
                                                   struct shadermend_text source,
                                                   const struct shadermend_compile_options *options)
{
    return compile(context, source, options, true);
}

const struct shadermend_result *library_mend_named(const struct shadermend_context *context,
                                                   const char *name, struct code code)
{
    struct library_result *result = library_result_new();

    if (result)
        mend_into(result, context, name, (struct mend_input){code});
    return library_result_finish(result);
}

const struct shadermend_result *shadermend_mend(const struct shadermend_context *context,
                                                const uint32_t *words, size_t size)
{
    return library_mend_named(context, NULL, (struct code){words, words ? size : 0});
}
