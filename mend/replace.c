/* Replacements. People write them by hand, and a driver crashes on what it does not expect, so one
 * that does not fit the original's pipelines is turned down. */
#include "mend/mender.h"

#include "base/os.h"
#include "ir/raw.h"
#include "mend/assembly.h"
#include "mend/interface.h"

/* Each sets the candidate's code. Like a step, it sets mending->failure before it returns false. */
typedef bool reader(struct mending *mending, struct os_file file, struct compilation *candidate);

static bool read_spirv(struct mending *mending, struct os_file file, struct compilation *candidate)
{
    (void)mending;
    candidate->code = (struct code){(const uint32_t *)file.bytes, file.size};
    return true;
}

static bool read_assembly(struct mending *mending, struct os_file file,
                          struct compilation *candidate)
{
    return assembly_read(mending->mender->tools, mending->arena, file,
                         ir_raw_version(mending->code.words, mending->code.size), &candidate->code,
                         &mending->failure);
}

static bool read_wgsl(struct mending *mending, struct os_file file, struct compilation *candidate)
{
    const char *path = mending->selection.replacement->path, *slash = strrchr(path, '/');

    /* The warning has the whole path, and an error's first line has little room. */
    candidate->source = (struct wgsl_source){slash ? slash + 1 : path, file.bytes, file.size};
    return compile_wgsl(mending, candidate);
}

static reader *const readers[] = {
    [REPLACEMENT_SPIRV] = read_spirv,
    [REPLACEMENT_ASSEMBLY] = read_assembly,
    [REPLACEMENT_WGSL] = read_wgsl,
};

/* A validator that the original does not satisfy is no judge of its replacement. */
static bool passes_validation(struct mending *mending, struct code code)
{
    const struct spirv_tools *tools = mending->mender->tools;
    struct spirv_complaint why, ignored;

    return !tools || tools->validate(code, &why) == SPIRV_VALID ||
           tools->validate(mending->code, &ignored) != SPIRV_VALID ||
           failure_set(&mending->failure, FAILURE_MALFORMED, "it is not valid: %s", why.message);
}

/* As where the dump folder serves for replacements too. */
static bool is_the_shader_itself(const struct mending *mending, struct os_file file)
{
    struct received received = mending_received(mending);
    return file.size == received.size && !memcmp(file.bytes, received.bytes, file.size);
}

static bool load(struct mending *mending, const struct replacement *replacement,
                 struct compilation *candidate)
{
    const struct wgsl_pipeline *pipeline = mending->input->pipeline;
    struct os_file file;
    os_error error =
        os_read_regular_file(mending->arena, replacement->path, CODE_FILE_LIMIT, &file);

    if (error)
        return failure_set(&mending->failure, FAILURE_UNSUPPORTED, "%s",
                           code_file_error_text(error));
    if (is_the_shader_itself(mending, file))
        return true;
    if (!readers[replacement->format](mending, file, candidate))
        return false;
    return code_equal(candidate->code, mending->code) ||
           (interface_fits(mending->code, candidate->code, pipeline ? pipeline->entry_point : NULL,
                           &mending->failure) &&
            passes_validation(mending, candidate->code));
}

void replace_code(struct mending *mending)
{
    const struct replacement *replacement = mending->selection.replacement;
    struct compilation candidate = {.code = mending->code};

    if (!replacement)
        return;
    if (!load(mending, replacement, &candidate)) {
        mending_warn(mending, "cannot replace it by %s: %s; the original is used",
                     replacement->path, mending->failure.message);
    } else if (candidate.is_placeholder) {
        /* The original stays in the module, for any stage at which the replacement then fails. */
        mending->awaits_pipeline = true;
    } else if (!code_equal(candidate.code, mending->code)) {
        mending->code = candidate.code;
        mending->replacement = replacement;
        if (candidate.entries.count)
            mending->entries = candidate.entries;
        /* The driver has the same faults with the new code, which may hold other instructions. */
        mending_select(mending);
    }
}
