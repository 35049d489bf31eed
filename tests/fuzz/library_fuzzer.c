/* The library's calls, on three parts: options as lines of NAME=VALUE, a rule file, and a shader.
 * The shader is compiled, reflected and mended, whichever language it is in. */
#include "base/names.h"
#include "base/parse.h"
#include "cli/commands/reflect/json.h"
#include "library/context.h"
#include "tests/fuzz/text_input.h"
#include "tests/support/judge.h"

enum { OVERRIDE_LIMIT = 8 };

struct options {
    struct shadermend_context_options context;
    struct shadermend_compile_options compile;
    struct shadermend_override_value overrides[OVERRIDE_LIMIT];
};

static void read_option(struct options *options, const char *name, const char *value)
{
    struct shadermend_context_options *context = &options->context;
    struct shadermend_compile_options *compile = &options->compile;
    const struct {
        const char *name, **value;
    } strings[] = {
        {"target", &context->target},
        {"driver", &context->driver},
        {"app", &context->app},
        {"passes", &context->passes},
        {"skip", &context->skip},
        {"only", &context->only},
        {"entry_point", &compile->entry_point},
    };
    int index = names_find(NAMES_OF(strings, name), name);

    if (index >= 0)
        *strings[index].value = value;
    else if (!strcmp(name, "debug_info"))
        compile->debug_info = *value & 1;
    else if (!strcmp(name, "reflect"))
        compile->reflect = *value & 1;
    else if (!strcmp(name, "keep_overrides"))
        compile->keep_overrides = *value & 3;
    else if (compile->override_count < OVERRIDE_LIMIT)
        options->overrides[compile->override_count++] =
            (struct shadermend_override_value){name, strtod(value, NULL)};
}

static void read_options(struct options *options, char *lines)
{
    *options = (struct options){{sizeof options->context},
                                {sizeof options->compile, .overrides = options->overrides}};
    while (lines) {
        char *name = input_next_line(&lines), *value = parse_split_assignment(name);

        if (value)
            read_option(options, name, value);
    }
}

/* What the header promises of every result. It frees the result. */
static void check(struct arena *arena, const struct shadermend_result *result, size_t source_size)
{
    bool has_error = false;

    for (const struct shadermend_diagnostic *each = result->diagnostics; each; each = each->next) {
        has_error |= each->severity == SHADERMEND_ERROR;
        fuzz_expect(*each->message, "a diagnostic has a message");
        fuzz_expect(each->start <= each->end && each->end <= source_size,
                    "a diagnostic lies in the source");
    }
    fuzz_expect(result->succeeded != has_error, "a call succeeds unless there is an error");
    fuzz_expect(!result->diagnostics == !*result->log, "the log holds the diagnostics");
    if (result->reflection)
        reflection_json(arena, result->reflection);
    shadermend_result_free(result);
}

static void check_valid(struct arena *arena, const struct shadermend_result *result)
{
    if (result->words)
        fuzz_expect_none(judge_validate(arena, "vulkan1.3", "--uniform-buffer-standard-layout",
                                        (struct code){result->words, result->size}),
                         "the result is invalid");
}

static void use_context(struct arena *arena, const struct shadermend_context *context,
                        const struct shadermend_compile_options *options, struct os_file shader)
{
    struct shadermend_text source = {"fuzzed.wgsl", shader.bytes, shader.size};
    const struct shadermend_result *compiled = shadermend_compile(context, source, options);

    check_valid(arena, compiled);
    if (compiled->words) {
        const struct shadermend_result *mended =
            shadermend_mend(context, compiled->words, compiled->size);

        check_valid(arena, mended);
        check(arena, mended, 0);
    }
    check(arena, compiled, source.size);

    const struct shadermend_result *reflected = shadermend_reflect(context, source, options);
    fuzz_expect(!reflected->words, "reflection alone gives no words");
    check(arena, reflected, source.size);
    check(arena, shadermend_mend(context, (const uint32_t *)shader.bytes, shader.size), 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena arena = {0};
    struct input input = {data, size};
    struct shadermend_context *context = NULL;
    struct options options;

    read_options(&options, input_next_part(&arena, &input).bytes);
    struct os_file rules = input_next_part(&arena, &input);
    struct shadermend_text rule_file = {"fuzzed.json", rules.bytes, rules.size};

    options.context.rules = &rule_file;
    options.context.rule_count = rules.size && !input_has_outside_path(rules);
    check(&arena, shadermend_context_create(&options.context, &context), 0);

    /* Dumps would fill the disk. */
    if (context && !context->plan->dump_folder)
        use_context(&arena, context, &options.compile, input_next_part(&arena, &input));
    shadermend_context_free(context);
    arena_free(&arena);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    return (seed % 8 ? mutate_wgsl : mutate_json)(data, size, room, seed);
}
