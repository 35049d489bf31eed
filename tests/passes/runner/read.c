/* Reading a case's file. docs/testing.md has an example, and this is the whole format.
 *
 * --- Headings ---
 *
 * A heading starts in the first column, and everything else is indented. `#` and `;` start a
 * comment.
 *
 * - `pass NAME[=VALUE], …`: the passes, which run in the registry's order
 * - `stage STAGE`: `compute` (default), `vertex`, `fragment`, `geometry`, `tessellation-control`
 *   or `tessellation-evaluation`
 * - `spirv VERSION`: `1.0`, `1.3` (default), `1.4`, `1.5` or `1.6`
 * - `invocations N`: the workgroup's size (default 1)
 * - `needs current`: skip where SPIRV-Tools or lavapipe is Debian's
 * - `invalid`: the original need not be valid
 * - `refuses`: a pass must report a place that it left alone, or give up
 * - `storage BINDING WORD…`, `uniform BINDING WORD…`: a buffer in set 0 for the rows
 * - `texture BINDING 2d|array|cube`: a combined sampler in set 0 that picks the nearest texel.
 *   It has six levels from 32×32, and each texel holds its level, layer, x and y.
 * - `given`: the original
 * - `expect`: the result in the module's order, without what the runner supplied
 * - `changes`, in its place: only the lines that go (`- …`) and come (`+ …`); unchanged lines
 *   may stand between them to fix their place
 * - `unchanged`, in its place: the result is the original, word for word
 * - `run [mended] [debian|current]`: rows to execute; a case may have several
 *
 * --- The module ---
 *
 * `given` holds any instructions, one a line. The runner sorts capabilities, extensions,
 * execution modes, decorations, types, constants, global variables and whole functions into
 * their sections. What remains is the body.
 *
 * - A body with parameters or an `OpReturnValue` becomes the function `%test`, which `%main`
 *   calls. Any other body becomes `%main`. Its first block is `%entry` unless it starts with a
 *   label.
 * - The runner supplies the entry point with its interface, the stage's execution modes, the
 *   memory model, and the capabilities of the usual types.
 * - A case with its own `OpEntryPoint` is a whole module, and nothing is wrapped. One with
 *   `OpCapability Shader` lists all its capabilities itself.
 * - Decorations follow their instruction, and the result shows them the same way:
 *   `%color = OpVariable %ptr<Output,f32x4> Output @Location 0 @RelaxedPrecision`.
 * - In the result, new ids are `%1`, `%2`… in order of definition. An expectation may give them
 *   any names.
 *
 * The usual types and constants need no definition, and never show in a result.
 *
 * - `%void`, `%bool`, `%f16` to `%f64`, `%i8` to `%i64`, `%u8` to `%u64`: scalars
 * - `%f32x3`, `%boolx2`, `%f32x3x4`: vectors; a matrix of four `%f32x3` columns
 * - `%array<f32,4>`, `%array<f32>`, `%struct<f32,i32>`: undecorated arrays and structures
 * - `%ptr<Function,f32x3>`, `%ptr<Uniform,block>`: pointers, here to the case's own `%block`
 * - `%fn<void,f32>`: a function type, result first
 * - `%true`, `%u32_7`, `%i16_-1`, `%f32_0.5`, `%f32_inf`, `%f32_0x7fc00000`: scalar constants
 * - `%u32x4_0xff`, `%f32x2_1_-1`, `%boolx2_true`: vector constants; one value fills the vector
 * - `%f32x3_null`, `%block_undef`: `OpConstantNull` and `OpUndef` of any type
 * - `%glsl`: the import of GLSL.std.450
 *
 * --- Rows ---
 *
 * A row is `INPUTS -> OUTPUTS`. Brackets and commas are ignored.
 *
 * - For `%test`, a row lists the scalars of the arguments and then those of the result. Each row
 *   is one invocation, so with `invocations 4` every four rows share a workgroup. Set 1 is the
 *   runner's.
 * - Otherwise a row is one run of the entry point. The inputs are the 32-bit words of the
 *   storage buffer at set 0, binding 0, and the outputs those at binding 1. A number with a
 *   point is a float.
 * - A fragment shader is drawn over 2×2 pixels, with the position in pixels at location 0. The
 *   outputs are the four floats of the top right pixel.
 *
 * A value is one of these:
 *
 * - `-2`, `1.5`, `0x1p-14`, `inf`, `true`: exactly this; `0` and `-0` differ
 * - `0x7fc00001`: these bits, also for a float
 * - `nan`: as an output, any NaN
 * - `0.5~0.001`, `0.5~3ulp`: within this distance
 * - `0|-0`, `*`: either value; any value
 *
 * `run mended` executes only the result. Use it for rows where the original is undefined, is
 * wrong or aborts, or where the pass alters the meaning. `debian` or `current` limits the rows
 * to that stack. */
#include "tests/passes/runner/case.h"

#include "base/os.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static const struct stage stages[] = {
    {"compute", "GLCompute"},
    {"vertex", "Vertex"},
    {"fragment", "Fragment", {"OpExecutionMode %main OriginUpperLeft"}},
    {"tessellation-control",
     "TessellationControl",
     {"OpCapability Tessellation", "OpExecutionMode %main OutputVertices 3"}},
    {"tessellation-evaluation",
     "TessellationEvaluation",
     {"OpCapability Tessellation", "OpExecutionMode %main Triangles"}},
    {"geometry",
     "Geometry",
     {"OpCapability Geometry", "OpExecutionMode %main Triangles",
      "OpExecutionMode %main Invocations 1", "OpExecutionMode %main OutputTriangleStrip",
      "OpExecutionMode %main OutputVertices 3"}},
};

static const struct version versions[] = {
    {"1.3", "vulkan1.1", IR_VERSION(1, 3)},       {"1.0", "vulkan1.0", IR_VERSION(1, 0)},
    {"1.4", "vulkan1.1spv1.4", IR_VERSION(1, 4)}, {"1.5", "vulkan1.2", IR_VERSION(1, 5)},
    {"1.6", "vulkan1.3", IR_VERSION(1, 6)},
};

struct reader {
    struct test_case *test;
    unsigned line;
    size_t next_offset;
    lines *section; /* that takes instructions; NULL among rows */
};

void case_fail(const struct test_case *test, const char *format, ...)
{
    va_list arguments;

    printf("FAIL %s\n", test->path);
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
    printf("\n\n");
    job_fail(test->job, FAILURE_MALFORMED, "the case failed");
}

static _Noreturn void refuse(const struct reader *reader, const char *word)
{
    case_fail(reader->test, "line %u: '%s' has no meaning here", reader->line, word);
}

static void read_passes(struct reader *reader, word_list names)
{
    struct test_case *test = reader->test;

    VECTOR_FOR_EACH(const char *, name, &names) {
        const char *complaint = pass_list_add(&test->job->arena, &test->passes, *name);
        if (complaint)
            case_fail(test, "line %u: %s", reader->line, complaint);
    }
}

static const struct stage *find_stage(const struct reader *reader, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(stages); i++) {
        if (same(stages[i].name, name))
            return &stages[i];
    }
    refuse(reader, name);
}

static const struct version *find_version(const struct reader *reader, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(versions); i++) {
        if (same(versions[i].name, name))
            return &versions[i];
    }
    refuse(reader, name);
}

static void read_buffer(struct reader *reader, VkDescriptorType type, word_list rest)
{
    struct case_buffer buffer = {
        type, (uint32_t)strtoul(rest.items[0], NULL, 10), {rest.items + 1, rest.count - 1}};
    VECTOR_PUSH(reader->test->job, &reader->test->buffers, buffer);
}

static void read_texture(struct reader *reader, const char *binding, const char *shape)
{
    struct case_texture texture = {(uint32_t)strtoul(binding, NULL, 10), RUNNER_2D};

    if (same(shape, "array"))
        texture.shape = RUNNER_2D_ARRAY;
    else if (same(shape, "cube"))
        texture.shape = RUNNER_CUBE;
    else if (!same(shape, "2d"))
        refuse(reader, shape);
    VECTOR_PUSH(reader->test->job, &reader->test->textures, texture);
}

static void start_expectation(struct reader *reader, enum expectation expectation, const char *word)
{
    if (reader->test->expectation)
        refuse(reader, word);
    reader->test->expectation = expectation;
    reader->test->expectation_offset = reader->next_offset;
    reader->section = expectation == EXPECT_UNCHANGED ? NULL : &reader->test->expected;
}

static void start_run(struct reader *reader, word_list marks)
{
    struct run run = {0};

    VECTOR_FOR_EACH(const char *, mark, &marks) {
        if (same(*mark, "mended"))
            run.mended_only = true;
        else if (same(*mark, "debian") || same(*mark, "current"))
            run.stack = *mark;
        else
            refuse(reader, *mark);
    }
    VECTOR_PUSH(reader->test->job, &reader->test->runs, run);
    reader->section = NULL;
}

static void read_heading(struct reader *reader, word_list heading)
{
    struct test_case *test = reader->test;
    const char *word = heading.items[0];
    word_list rest = {heading.items + 1, heading.count - 1};
    const char *value = rest.count ? rest.items[0] : "";

    if (same(word, "pass"))
        read_passes(reader, rest);
    else if (same(word, "stage"))
        test->stage = find_stage(reader, value);
    else if (same(word, "spirv"))
        test->version = find_version(reader, value);
    else if (same(word, "invocations") && strtoul(value, NULL, 10))
        test->invocations = (uint32_t)strtoul(value, NULL, 10);
    else if (same(word, "needs") && same(value, "current"))
        test->needs_current = true;
    else if (same(word, "invalid"))
        test->is_invalid = true;
    else if (same(word, "refuses"))
        test->refuses = true;
    else if (same(word, "storage") && rest.count > 1)
        read_buffer(reader, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, rest);
    else if (same(word, "uniform") && rest.count > 1)
        read_buffer(reader, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, rest);
    else if (same(word, "texture") && rest.count == 2)
        read_texture(reader, value, rest.items[1]);
    else if (same(word, "given"))
        reader->section = &test->given;
    else if (same(word, "unchanged"))
        start_expectation(reader, EXPECT_UNCHANGED, word);
    else if (same(word, "expect"))
        start_expectation(reader, EXPECT_TEXT, word);
    else if (same(word, "changes"))
        start_expectation(reader, EXPECT_CHANGES, word);
    else if (same(word, "run"))
        start_run(reader, rest);
    else
        refuse(reader, word);
}

static void read_row(struct reader *reader, const char *text, size_t length)
{
    struct test_case *test = reader->test;
    char *plain = job_format(test->job, "%.*s", (int)length, text);
    struct row row = {.line = reader->line};
    word_list *side = &row.inputs;

    /* Brackets and commas are for the reader's eye. */
    for (char *at = plain; (at = strpbrk(at, "(),"));)
        *at = ' ';
    word_list all = split_words(test->job, plain, length);
    VECTOR_FOR_EACH(const char *, word, &all) {
        if (same(*word, "->"))
            side = &row.outputs;
        else
            VECTOR_PUSH(test->job, side, *word);
    }
    if (!test->runs.count || !row.outputs.count)
        refuse(reader, job_format(test->job, "%.*s", (int)length, text));
    VECTOR_PUSH(test->job, &test->runs.items[test->runs.count - 1].rows, row);
}

static void read_line(struct reader *reader, const char *text, size_t length)
{
    struct job *job = reader->test->job;
    word_list all = split_words(job, text, length);

    if (!all.count)
        return;
    if (text[0] >= 'a' && text[0] <= 'z')
        read_heading(reader, all);
    else if (reader->section)
        VECTOR_PUSH(job, reader->section, line_from_words(job, all));
    else
        read_row(reader, text, length);
}

void case_read(struct test_case *test, const char *text)
{
    struct reader reader = {test};

    test->stage = &stages[0];
    test->version = &versions[0];
    test->invocations = 1;
    while (text[reader.next_offset]) {
        const char *start = text + reader.next_offset;
        size_t length = strcspn(start, "\n");
        reader.line++;
        reader.next_offset += length + (start[length] == '\n');
        read_line(&reader, start, length);
    }
    if (pass_set_is_empty(&test->passes.passes) || !test->expectation)
        case_fail(test, "a case needs 'pass', and one of 'expect', 'changes' and 'unchanged'");
    VECTOR_FOR_EACH(struct run, run, &test->runs) {
        if (!run->rows.count)
            case_fail(test, "a 'run' has no rows");
    }
}

void case_collect(struct job *job, word_list *paths, const char *path)
{
    struct os_listing listing;

    if (os_list_folder(&job->arena, path, &listing)) {
        VECTOR_PUSH(job, paths, path);
        return;
    }
    for (size_t i = 0; i < listing.count; i++) {
        const char *entry = job_format(job, "%s/%s", path, listing.names[i]);
        const char *ending = strrchr(listing.names[i], '.');
        if ((ending && same(ending, ".case")) || os_path_kind(entry) == OS_PATH_FOLDER)
            case_collect(job, paths, entry);
    }
}
