/* WGSL to SPIR-V, for a shader that comes as text and for a replacement. */
#include "mend/mender.h"

#include "ir/module.h"

#include <inttypes.h>

/* Bytes for each byte of a usual source. */
enum { TREE_FACTOR = 16, IR_FACTOR = 8 };

struct work {
    struct mending *mending;
    struct compilation *compilation;
    struct wgsl_diagnostics diagnostics;
    struct arena tree; /* the job's arena as the check left it */
};

/* A copy that outlasts the job. */
static void *keep(struct job *job, const struct work *work, const void *bytes, size_t size)
{
    void *copy = arena_allocate(work->mending->arena, size);

    if (!copy)
        job_fail_memory(job);
    return memcpy(copy, bytes, size);
}

static void keep_code(const struct work *work, struct ir_module *module)
{
    struct ir_words words = ir_emit_into(module, work->mending->arena);

    work->compilation->code = (struct code){words.words, words.count * sizeof *words.words};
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
static const struct wgsl_module *check(struct job *job, struct work *work)
{
    static const struct wgsl_pipeline with_defaults;
    struct compilation *compilation = work->compilation;
    struct mending *mending = work->mending;
    const struct wgsl_pipeline *pipeline = mending->input->pipeline;
    bool is_particular = pipeline && (pipeline->entry_point || pipeline->value_count);

    if (!compilation->is_checked) {
        expect(job, &compilation->source, TREE_FACTOR);
        const struct wgsl_module *whole = wgsl_check(job, &compilation->source, &work->diagnostics);

        if (!wgsl_needs_pipeline(whole) && !is_particular)
            return whole;
        if (!pipeline && !mending->mender->offline) {
            keep_code(work, wgsl_placeholder(whole, mending_hash(mending)));
            compilation->is_placeholder = true;
            return NULL;
        }
        arena_free(&job->arena);
    }
    expect(job, &compilation->source, TREE_FACTOR);
    return wgsl_check_pipeline(job, &compilation->source, pipeline ? pipeline : &with_defaults,
                               &work->diagnostics);
}

static void check_and_lower(struct job *job, void *data)
{
    struct work *work = data;
    const struct mending *mending = work->mending;
    const struct ir_target *target = mending->input->target;
    struct wgsl_options options = {.flip_y = mending->selection.compiler.values[COMPILER_FLIP_Y]};
    const struct wgsl_module *module = check(job, work);

    if (!module)
        return;

    /* The tree is the largest part, and goes before the words come. */
    work->tree = job->arena;
    job->arena = (struct arena){0};
    expect(job, &work->compilation->source, IR_FACTOR);
    struct wgsl_output output = wgsl_lower(module, target ? target : &ir_offline_target, &options);
    keep_entries(job, work, output);
    arena_free(&work->tree);
    keep_code(work, output.module);
}

bool compile_wgsl(struct mending *mending, struct compilation *compilation)
{
    struct work work = {mending, compilation, {.text.arena = mending->arena}};
    struct job job = {0};
    bool done = job_run(&job, check_and_lower, &work);
    struct text *text = &work.diagnostics.text;

    if (!done) {
        mending->failure = job.failure;
        /* What is not the source's fault, such as a lack of memory, has no diagnostic yet. */
        if (!strstr(text_string(text), job.failure.message))
            text_format(text, "%s: error: %s\n", compilation->source.path, job.failure.message);
    }
    compilation->diagnostics = text->failed ? NULL : text->bytes;
    arena_free(&work.tree);
    job_free(&job);
    return done;
}

/* The name that the dump gives the source, unless its owner has one. */
static const char *path_of(struct mending *mending)
{
    const char *given = mending->input->wgsl.path;
    struct text path = {.arena = mending->arena};

    if (given)
        text_append_printable(&path, given, strlen(given));
    else
        text_format(&path, "%016" PRIx64 ".wgsl", mending_hash(mending));
    return path.failed ? "WGSL" : text_string(&path);
}

static void log_diagnostics(const struct mending *mending, enum log_level level)
{
    for (const char *line = mending->diagnostics; line && *line;) {
        size_t length = strcspn(line, "\n");

        log_write(mending->log, level, "%.*s", (int)length, line);
        line += length + (line[length] == '\n');
    }
}

bool compile_original(struct mending *mending)
{
    const struct mend_input *input = mending->input;
    struct compilation compilation = {.source = input->wgsl, .is_checked = input->is_checked};

    compilation.source.path = path_of(mending);
    if (mending->mender->plan->has_compiler_options)
        mending_select(mending);
    bool done = compile_wgsl(mending, &compilation);

    mending->diagnostics = compilation.diagnostics;
    if (!mending->mender->offline && !input->is_query)
        log_diagnostics(mending, done ? LOG_WARN : LOG_ERROR);
    mending->original = mending->code = compilation.code;
    mending->original_entries = mending->entries = compilation.entries;
    mending->awaits_pipeline = compilation.is_placeholder;
    return done;
}
