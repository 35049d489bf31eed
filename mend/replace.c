/* Replacements. People write them by hand, and a driver crashes on what it does not expect, so one
 * that does not fit the original's pipelines is turned down. */
#include "mend/steps.h"

#include "base/os.h"
#include "base/path.h"
#include "ir/preamble.h"
#include "mend/assembly.h"
#include "mend/interface.h"
#include "mend/samplers.h"

/* Each sets the candidate's code. Like a step, it sets state->failure before it returns false. */
typedef bool reader(struct mend_state *state, struct os_file file, struct compilation *candidate);

static bool read_spirv(struct mend_state *state, struct os_file file, struct compilation *candidate)
{
    (void)state;
    candidate->code = (struct code){(const uint32_t *)file.bytes, file.size};
    return true;
}

static bool read_assembly(struct mend_state *state, struct os_file file,
                          struct compilation *candidate)
{
    return assembly_read(state->input->tools, state->arena, file,
                         ir_raw_version(state->result.code.words, state->result.code.size),
                         &candidate->code, &state->failure);
}

static bool read_wgsl(struct mend_state *state, struct os_file file, struct compilation *candidate)
{
    const char *path = state->selection.replacement->path;

    /* The warning has the whole path, and an error's headline has little room. */
    candidate->source =
        (struct wgsl_source){path_base_name(path), file.bytes, file.size, .is_replacement = true};
    return compile_wgsl(state, candidate) &&
           samplers_rebind(state->result.code, &candidate->code, state->arena, &state->failure);
}

static bool read_glsl(struct mend_state *state, struct os_file file, struct compilation *candidate)
{
    struct glsl_work work = mend_glsl_work(state, &state->failure);

    return glsl_read(&work, file, &candidate->code);
}

static reader *const readers[] = {
    [REPLACEMENT_SPIRV] = read_spirv,
    [REPLACEMENT_ASSEMBLY] = read_assembly,
    [REPLACEMENT_WGSL] = read_wgsl,
    [REPLACEMENT_GLSL] = read_glsl,
};

struct renaming {
    struct code *code;
    const char *name;
    struct arena *arena;
};

static void rename_entry_point(struct job *job, void *data)
{
    const struct renaming *renaming = data;
    struct ir_module *module = code_lift(job, *renaming->code);
    struct ir_entry entry = ir_entry_after(module, &module->markers[IR_ENTRY_POINTS]);

    if (!entry.inst || !strcmp(entry.name, renaming->name))
        return;
    ir_entry_set(module, &entry, renaming->name,
                 ir_arguments_from(entry.inst, entry.first_variable));
    *renaming->code = code_emit(module, renaming->arena);
}

/* In Pyroveil's cache every entry point is `main`, since it changes the pipeline's name instead. */
static bool restore_entry_point(struct mend_state *state, struct code *cached)
{
    struct ir_raw raw = ir_raw_start(state->result.code.words, state->result.code.size);
    struct ir_raw_entry original;

    return !ir_raw_next_entry(&raw, &original) ||
           job_run_once(rename_entry_point, &(struct renaming){cached, original.name, state->arena},
                        &state->failure);
}

/* A validator that the original does not satisfy is no judge of its replacement. */
static bool passes_validation(struct mend_state *state, struct code code)
{
    const struct spirv_tools *tools = state->input->tools;
    struct spirv_complaint why, ignored;

    return !tools || tools->validate(code, &why) == SPIRV_VALID ||
           tools->validate(state->result.code, &ignored) != SPIRV_VALID ||
           failure_set(&state->failure, FAILURE_MALFORMED, "it is not valid: %s", why.message);
}

/* As where the dump folder serves for replacements too. */
static bool is_the_shader_itself(const struct mend_state *state, struct os_file file)
{
    struct mend_bytes received = mend_input_bytes(state->input);
    return file.size == received.size && !memcmp(file.bytes, received.bytes, file.size);
}

static bool read_file(struct mend_state *state, const char *path, struct os_file *file)
{
    os_error error = os_read_regular_file(state->arena, path, CODE_FILE_LIMIT, file);

    return !error ||
           failure_set(&state->failure, FAILURE_UNSUPPORTED, "%s", code_file_error_text(error));
}

static bool load(struct mend_state *state, const struct replacement *replacement,
                 struct os_file file, struct compilation *candidate)
{
    const struct wgsl_pipeline *pipeline = state->input->pipeline;

    if (is_the_shader_itself(state, file))
        return true;
    if (!readers[replacement->format](state, file, candidate))
        return false;
    if (replacement->key == REPLACE_ROUNDTRIP && !restore_entry_point(state, &candidate->code))
        return false;
    return code_equal(candidate->code, state->result.code) ||
           (interface_fits(state->result.code, candidate->code,
                           pipeline ? pipeline->entry_point : NULL, &state->failure) &&
            passes_validation(state, candidate->code));
}

void replace_code(struct mend_state *state)
{
    const struct replacement *given = state->input->replacement;
    const struct replacement *replacement = given ? given : state->selection.replacement;
    struct compilation candidate = {.code = state->result.code};
    struct os_file file = state->input->replacement_file;

    if (!state->selection.replacement)
        return;
    if (!(given || read_file(state, replacement->path, &file)) ||
        !load(state, replacement, file, &candidate)) {
        mend_add_event(state,
                       (struct mend_event){MEND_REPLACEMENT_FAILED, .replacement = replacement,
                                           .reason = state->failure.message});
        state->result.incomplete = true;
    } else if (candidate.is_placeholder) {
        /* The original stays in the module, for any stage at which the replacement then fails. */
        state->result.awaits_pipeline = true;
    } else if (!code_equal(candidate.code, state->result.code)) {
        state->result.code = candidate.code;
        state->is_changed = true;
        mend_add_event(
            state, (struct mend_event){MEND_REPLACED, .replacement = replacement, .file = file});
        if (candidate.entries.count)
            state->result.entries = candidate.entries;
        /* The driver has the same faults with the new code, which may hold other instructions. */
        mend_select(state);
    }
}
