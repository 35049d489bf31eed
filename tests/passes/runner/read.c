/* Reading a case's file. */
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
