/* WGSL to SPIR-V, for a shader that comes as text and for a replacement. */
#include "mend/steps.h"

#include "ir/module.h"

#include <inttypes.h>

/* Bytes for each byte of a usual source. */
enum { TREE_FACTOR = 16, IR_FACTOR = 8 };

/* From this size on the IR is packed. For a smaller source, time counts for more than memory. */
enum { PACKED_SOURCE_SIZE = 256 << 10 };

struct work {
    struct mend_state *state;
    struct compilation *compilation;
    struct arena tree; /* the job's arena as the check left it */
};

/* A copy that outlasts the job. */
static void *keep(struct job *job, const struct work *work, const void *bytes, size_t size)
{
    void *copy = arena_allocate(work->state->arena, size);

    if (!copy)
        job_fail_memory(job);
    return memcpy(copy, bytes, size);
}

static void keep_entries(struct job *job, const struct work *work, struct wgsl_output output)
{
    if (!output.entry_count)
        return;

    struct wgsl_entry *entries =
        keep(job, work, output.entries, output.entry_count * sizeof *entries);
    for (uint32_t i = 0; i < output.entry_count; i++)
        entries[i].name = keep(job, work, entries[i].name, strlen(entries[i].name) + 1);
    work->compilation->entries = (struct mend_entries){entries, output.entry_count};
}

static void expect(struct job *job, const struct wgsl_source *source, size_t factor)
{
    if (!arena_expect(&job->arena, factor * MIN(source->size, SIZE_MAX / factor)))
        job_fail_memory(job);
}

/* The module to lower, or NULL where a placeholder has been made instead. */
static const struct wgsl_module *check(struct job *job, struct work *work,
                                       const struct ir_target *target)
{
    static const struct wgsl_pipeline with_defaults;
    struct compilation *compilation = work->compilation;
    struct mend_state *state = work->state;
    const struct wgsl_pipeline *pipeline = state->input->pipeline;
    bool is_particular = pipeline && (pipeline->entry_point || pipeline->value_count);

    if (!compilation->is_checked) {
        expect(job, &compilation->source, TREE_FACTOR);
        const struct wgsl_module *whole =
            wgsl_check(job, &compilation->source, &compilation->diagnostics);

        if (!wgsl_needs_pipeline(whole) && !is_particular)
            return whole;
        if (!pipeline && !state->input->offline) {
            compilation->code = code_emit(wgsl_placeholder(whole, mend_hash(state)), state->arena);
            compilation->is_placeholder = true;
            return NULL;
        }
        job_free(job);
    }
    expect(job, &compilation->source, TREE_FACTOR);
    return wgsl_check_pipeline(job, &compilation->source, pipeline ? pipeline : &with_defaults,
                               target, &compilation->diagnostics);
}

static void check_and_lower(struct job *job, void *data)
{
    struct work *work = data;
    const struct mend_state *state = work->state;
    const struct ir_target *target =
        state->input->target ? state->input->target : &ir_offline_target;
    struct wgsl_options options = {
        .flip_y = state->selection.compiler.values[COMPILER_FLIP_Y],
        .debug_info = state->input->debug_info,
        .may_pack = work->compilation->source.size >= PACKED_SOURCE_SIZE,
    };
    const struct wgsl_module *module = check(job, work, target);

    if (!module)
        return;

    /* The tree is the largest part, and goes before the words come. */
    work->tree = job->arena;
    job->arena = (struct arena){0};
    expect(job, &work->compilation->source, IR_FACTOR);
    struct wgsl_output output = wgsl_lower(module, target, &options);
    keep_entries(job, work, output);
    if (state->input->inspect)
        state->input->inspect(state->input->inspect_data, module, &output);
    arena_free(&work->tree);
    if (state->input->pipeline && state->input->pipeline->is_partial)
        work->compilation->is_placeholder = true;
    else
        work->compilation->code = code_emit(output.module, state->arena);
}

/* For what is not the source's fault, such as a lack of memory. */
static void add_error(struct compilation *compilation, const struct failure *failure)
{
    struct wgsl_diagnostics *diagnostics = &compilation->diagnostics;
    struct text message = {.arena = diagnostics->arena};

    text_append(&message, failure->message, strlen(failure->message));
    if (!message.failed)
        diagnostics->error = wgsl_diagnostics_add(
            diagnostics, (struct wgsl_diagnostic){WGSL_ERROR, compilation->source.path,
                                                  .message = message.bytes});
}

bool compile_wgsl(struct mend_state *state, struct compilation *compilation)
{
    struct work work = {state, compilation};
    struct job job = {0};

    compilation->diagnostics = (struct wgsl_diagnostics){state->arena};
    bool done = job_run(&job, check_and_lower, &work);
    if (!done)
        state->failure = job.failure;
    if (!done && !compilation->diagnostics.error)
        add_error(compilation, &job.failure);
    arena_free(&work.tree);
    job_free(&job);
    return done;
}

/* The name that the dump gives the source, unless its owner has one. NULL without memory. */
static const char *path_of(struct mend_state *state)
{
    const char *given = state->input->wgsl.path;
    struct text path = {.arena = state->arena};

    if (given)
        text_append_printable(&path, given, strlen(given));
    else
        text_format(&path, "%016" PRIx64 ".wgsl", mend_hash(state));
    return path.failed ? NULL : text_string(&path);
}

bool compile_original(struct mend_state *state)
{
    const struct mend_input *input = state->input;
    struct compilation compilation = {.source = input->wgsl, .is_checked = input->is_checked};

    compilation.source.path = path_of(state);
    if (!compilation.source.path)
        return failure_set(&state->failure, FAILURE_MEMORY, "out of memory");
    if (state->plan->has_compiler_options)
        mend_select(state);
    bool done = compile_wgsl(state, &compilation);

    state->result.diagnostics = compilation.diagnostics;
    state->original = state->result.code = state->result.compiled = compilation.code;
    state->original_entries = state->result.entries = compilation.entries;
    state->result.awaits_pipeline = compilation.is_placeholder;
    return done;
}
