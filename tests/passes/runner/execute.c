/* Executing a case's rows. */
#include "tests/passes/runner/case.h"

#include "base/text.h"

#define UNWRITTEN UINT32_C(0xdeadbeef)

struct execution {
    const struct test_case *test;
    struct runner *runner;
    struct code code;
    const char *what;
    struct runner_binding bindings[RUNNER_BINDING_LIMIT];
    uint32_t binding_count;
};

/* One triangle over a 2x2 image, with the position in pixels at location 0. */
static const char *const triangle[] = {
    "OpEntryPoint Vertex %main \"main\" %index %position %pixel",
    "%index = OpVariable %ptr<Input,u32> Input @BuiltIn VertexIndex",
    "%position = OpVariable %ptr<Output,f32x4> Output @BuiltIn Position",
    "%pixel = OpVariable %ptr<Output,f32x2> Output @Location 0",
    "%main = OpFunction %void None %fn<void>",
    "%entry = OpLabel",
    "%i = OpLoad %u32 %index",
    "%x = OpVectorExtractDynamic %f32 %f32x3_0_4_0 %i",
    "%y = OpVectorExtractDynamic %f32 %f32x3_0_0_4 %i",
    "%corner = OpCompositeConstruct %f32x2 %x %y",
    "%shifted = OpFSub %f32x2 %corner %f32x2_1",
    "%clip = OpCompositeConstruct %f32x4 %shifted %f32_0 %f32_1",
    "OpStore %position %clip",
    "OpStore %pixel %corner",
    "OpReturn",
    "OpFunctionEnd",
};

/* The type of a word that no signature describes. */
static struct scalar type_of_word(const char *text)
{
    bool is_float = strpbrk(text, ".np"); /* a point, nan, inf or a hexadecimal exponent */
    return (struct scalar){is_float ? 'f' : 'i', 32};
}

static uint64_t parse(const struct test_case *test, struct scalar type, const char *text)
{
    uint64_t bits;

    if (!number_parse(type, text, &bits))
        case_fail(test, "'%s' is not a value of type %c%u", text, type.kind, type.width);
    return bits;
}

static void bind(struct execution *execution, struct runner_binding binding)
{
    if (execution->binding_count == COUNT_OF(execution->bindings))
        case_fail(execution->test, "it has too many buffers");
    execution->bindings[execution->binding_count++] = binding;
}

static void bind_words(struct execution *execution, VkDescriptorType type, uint32_t binding,
                       word_list contents)
{
    const struct test_case *test = execution->test;
    uint32_t count = MAX(contents.count, 1), *values = JOB_NEW_ARRAY(test->job, uint32_t, count);

    for (uint32_t i = 0; i < contents.count; i++)
        values[i] = (uint32_t)parse(test, type_of_word(contents.items[i]), contents.items[i]);
    bind(execution, (struct runner_binding){0, binding, type, values, count * sizeof *values});
}

/* Each texel holds its level, its layer and its position. */
static void bind_texture(struct execution *execution, const struct case_texture *texture)
{
    enum { LEVELS = 6, SIZE = 1 << (LEVELS - 1) };
    static const VkSamplerCreateInfo nearest = {VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                                .maxLod = VK_LOD_CLAMP_NONE};
    struct job *job = execution->test->job;
    struct runner_image *image = JOB_NEW(job, struct runner_image);

    *image = (struct runner_image){VK_FORMAT_R32G32B32A32_SFLOAT,
                                   SIZE,
                                   SIZE,
                                   .layers = texture->shape == RUNNER_2D ? 1 : 6,
                                   .levels = LEVELS,
                                   .shape = texture->shape,
                                   .texel_size = 4 * sizeof(float)};
    float *texel = image->texels = job_allocate(job, runner_image_size(image), 1);
    for (uint32_t level = 0, size = SIZE; level < LEVELS; level++, size /= 2) {
        for (uint32_t i = 0; i < image->layers * size * size; i++) {
            const uint32_t values[] = {level, i / size / size, i % size, i / size % size};

            for (size_t c = 0; c < COUNT_OF(values); c++)
                *texel++ = (float)values[c];
        }
    }
    bind(execution,
         (struct runner_binding){0, texture->binding, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                                 .image = image, .sampler = &nearest});
}

static void bind_case_resources(struct execution *execution)
{
    execution->binding_count = 0;
    VECTOR_FOR_EACH(const struct case_buffer, buffer, &execution->test->buffers)
        bind_words(execution, buffer->type, buffer->binding, buffer->contents);
    VECTOR_FOR_EACH(const struct case_texture, texture, &execution->test->textures)
        bind_texture(execution, texture);
}

static void finish(struct execution *execution)
{
    VkResult result = execution->runner->result;
    const char *step = execution->runner->failed_step;

    runner_release(execution->runner);
    if (result)
        case_fail(execution->test, "%s returned %d for the %s module", step, result,
                  execution->what);
}

static void dispatch(struct execution *execution, uint32_t groups)
{
    runner_dispatch(execution->runner,
                    &(struct runner_dispatch){{execution->code.words, execution->code.size},
                                              {execution->bindings, execution->binding_count},
                                              {groups}});
    finish(execution);
}

static void draw(struct execution *execution, uint32_t pixel[4])
{
    const struct test_case *test = execution->test;
    uint32_t pixels[4][4] = {{0}};
    struct runner_image image = {VK_FORMAT_R32G32B32A32_SFLOAT, 2, 2, .texels = pixels,
                                 .texel_size = sizeof pixels[0]};
    lines source = {0};

    for (size_t i = 0; i < COUNT_OF(triangle); i++)
        VECTOR_PUSH(test->job, &source, line_format(test->job, "%s", triangle[i]));
    struct code vertex = compose_module(test, source, false).code;
    struct runner_draw work = {
        {{vertex.words, vertex.size, .stage = VK_SHADER_STAGE_VERTEX_BIT},
         {execution->code.words, execution->code.size, .stage = VK_SHADER_STAGE_FRAGMENT_BIT}},
        {execution->bindings, execution->binding_count},
        {&image},
    };
    runner_draw(execution->runner, &work);
    finish(execution);
    memcpy(pixel, pixels[1], sizeof pixels[1]);
}

static void check_count(const struct test_case *test, const struct row *row, word_list values,
                        uint32_t count)
{
    if (values.count != count)
        case_fail(test, "line %u: %u values stand where %u belong", row->line, values.count, count);
}

static void check_row(const struct execution *execution, const struct row *row, scalars types,
                      const uint64_t *values)
{
    struct job *job = execution->test->job;
    struct text actual = {.arena = &job->arena}, expected = {.arena = &job->arena};
    bool matches = true;

    check_count(execution->test, row, row->outputs, types.count);
    for (uint32_t i = 0; i < types.count; i++) {
        matches &= number_matches(job, types.items[i], row->outputs.items[i], values[i]);
        text_format(&actual, " %s", number_text(job, types.items[i], values[i]));
        text_format(&expected, " %s", row->outputs.items[i]);
    }
    if (!matches)
        case_fail(execution->test, "line %u: the %s module gives%s instead of%s", row->line,
                  execution->what, text_string(&actual), text_string(&expected));
}

/* All rows in one dispatch, each as an invocation's call of %test. */
static void execute_calls(struct execution *execution, const struct run *run,
                          const struct module *module)
{
    const struct test_case *test = execution->test;
    scalars parameters = {0}, results = {0};
    uint32_t row_count = run->rows.count;

    if (row_count % test->invocations)
        case_fail(test, "%u rows do not fill workgroups of %u", row_count, test->invocations);
    VECTOR_FOR_EACH(const char *, type, &module->signature.parameters)
        rows_flatten(test, module, *type, &parameters);
    rows_flatten(test, module, module->signature.result, &results);

    size_t input_count = MAX(row_count * parameters.count, 1);
    uint64_t *inputs = JOB_NEW_ARRAY(test->job, uint64_t, input_count), *input = inputs;
    size_t output_size = sizeof(uint64_t) * row_count * results.count;
    uint64_t *outputs = memset(job_allocate(test->job, output_size, 1), 0xcd, output_size);
    VECTOR_FOR_EACH(const struct row, row, &run->rows) {
        check_count(test, row, row->inputs, parameters.count);
        for (uint32_t i = 0; i < parameters.count; i++)
            *input++ = parse(test, parameters.items[i], row->inputs.items[i]);
    }

    bind_case_resources(execution);
    bind(execution, (struct runner_binding){ROWS_SET, 0, 0, inputs, input_count * sizeof *inputs});
    bind(execution, (struct runner_binding){ROWS_SET, 1, 0, outputs, output_size});
    dispatch(execution, row_count / test->invocations);
    for (uint32_t i = 0; i < row_count; i++)
        check_row(execution, &run->rows.items[i], results, outputs + i * results.count);
}

/* A row as one run of the entry point, from words to words. */
static void execute_entry_point(struct execution *execution, const struct row *row)
{
    const struct test_case *test = execution->test;
    bool is_fragment = same(test->stage->name, "fragment");
    uint32_t count = is_fragment ? 4 : row->outputs.count;
    uint32_t *outputs = JOB_NEW_ARRAY(test->job, uint32_t, count);
    uint64_t *values = JOB_NEW_ARRAY(test->job, uint64_t, count);
    scalars types = {0};

    if (!is_fragment && !same(test->stage->name, "compute"))
        case_fail(test, "rows need the compute or the fragment stage");
    for (uint32_t i = 0; i < count; i++)
        outputs[i] = UNWRITTEN;
    bind_case_resources(execution);
    bind_words(execution, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 0, row->inputs);
    bind(execution, (struct runner_binding){0, 1, 0, outputs, count * sizeof *outputs});
    if (is_fragment)
        draw(execution, outputs);
    else
        dispatch(execution, 1);

    for (uint32_t i = 0; i < count; i++) {
        values[i] = outputs[i];
        VECTOR_PUSH(test->job, &types,
                    is_fragment ? scalar_named("%f32") : type_of_word(row->outputs.items[i]));
    }
    check_row(execution, row, types, values);
}

void execute_run(const struct test_case *test, struct runner *runner, const struct run *run,
                 const struct module *module, struct code code, const char *what)
{
    struct execution execution = {test, runner, code, what};

    if (module->signature.result) {
        execute_calls(&execution, run, module);
        return;
    }
    VECTOR_FOR_EACH(const struct row, row, &run->rows)
        execute_entry_point(&execution, row);
}
