#include "tests/watch/watching.h"

#include "base/hash.h"
#include "ir/module.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

struct arena test_arena;

static size_t log_bytes_seen;

int watch_set_up(void **state)
{
    int error = fixture_set_up(state);

    use_empty_plan();
    set_variable("SHADERMEND_WATCH", "nan");
    log_bytes_seen = 0;
    return error;
}

int watch_tear_down(void **state)
{
    arena_free(&test_arena);
    return fixture_tear_down(state);
}

struct code watched_module(const char *name, uint32_t variant)
{
    enum { GENERATOR = 2 };
    struct os_file file =
        test_read_file(&test_arena, test_format(&test_arena, MODULE_FOLDER "/%s.spv", name));
    uint32_t *words = (uint32_t *)file.bytes;

    words[GENERATOR] += variant;
    return (struct code){words, file.size};
}

struct runner_shader chosen_case(struct code code, uint32_t line)
{
    static const VkSpecializationMapEntry entry = {.size = sizeof line};
    VkSpecializationInfo info = {1, &entry, sizeof line,
                                 test_copy(&test_arena, &line, sizeof line)};

    return (struct runner_shader){code.words, code.size,
                                  .specialization = test_copy(&test_arena, &info, sizeof info)};
}

struct runner_resources case_resources(struct outputs *outputs)
{
    static float inputs[] = {0, 1, 2, 1e30f, NAN, INFINITY};
    const struct runner_binding bindings[] = {
        {.binding = 0, .bytes = inputs, .size = sizeof inputs},
        {.binding = 1, .bytes = outputs, .size = sizeof *outputs},
    };

    return (struct runner_resources){test_copy(&test_arena, bindings, sizeof bindings),
                                     COUNT_OF(bindings)};
}

struct outputs dispatch_case(struct code code, uint32_t line)
{
    struct outputs outputs = {0};
    struct runner_dispatch dispatch = {chosen_case(code, line), case_resources(&outputs)};

    assert_true(runner_dispatch(&runner, &dispatch));
    runner_release(&runner);
    return outputs;
}

const struct case_file stage_files[] = {
    {"stage.vert", VK_SHADER_STAGE_VERTEX_BIT},
    {"stage.tesc", VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT},
    {"stage.tese", VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT},
    {"stage.geom", VK_SHADER_STAGE_GEOMETRY_BIT},
    {"stage.frag", VK_SHADER_STAGE_FRAGMENT_BIT},
};

struct outputs draw_case(VkShaderStageFlagBits stage, struct code code, uint32_t line)
{
    enum {
        TESSELLATION =
            VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT | VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT
    };
    VkShaderStageFlags used = VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT |
                              (stage & TESSELLATION ? TESSELLATION : stage);
    struct outputs pixels = {0}, unused = {0};
    struct runner_image image = {VK_FORMAT_R32G32B32A32_SFLOAT, 3, 2, .texels = &pixels,
                                 .texel_size = 4 * sizeof(float)};
    struct runner_draw draw = {.resources = case_resources(&unused), .colors = {&image}};
    struct runner_shader *shader = draw.shaders;

    for (const struct case_file *each = stage_files; each < stage_files + COUNT_OF(stage_files);
         each++) {
        if (!(each->stage & used))
            continue;
        *shader = each->stage == stage ? chosen_case(code, line)
                                       : chosen_case(watched_module(each->source, 0), 0);
        shader++->stage = each->stage;
    }
    assert_true(runner_draw(&runner, &draw));
    runner_release(&runner);
    return pixels;
}

const char *new_log_text(void)
{
    const char *text = log_text() + log_bytes_seen;

    log_bytes_seen += strlen(text);
    return text;
}

struct definition {
    struct code code;
    ir_id id;
    ir_op op;
};

static void find_definition(struct job *job, void *data)
{
    struct definition *definition = data;

    definition->op =
        ir_def(ir_lift(job, definition->code.words, definition->code.size), definition->id)->op;
}

void assert_report(const char *text, struct code code, const char *op, const char *rest)
{
    const char *id = strchr(text, '%');
    struct definition definition = {code, id ? (ir_id)strtoul(id + 1, NULL, 10) : 0};
    struct job job = {0};

    assert_string_equal(
        text,
        test_format(&test_arena, "shadermend: warn: shader %016" PRIx64 ": NaN watch: %s %%%u %s\n",
                    hash_bytes(code.words, code.size), op, definition.id, rest));
    assert_true(job_run(&job, find_definition, &definition));
    job_free(&job);
    assert_string_equal(ir_op_name(definition.op), op);
}
