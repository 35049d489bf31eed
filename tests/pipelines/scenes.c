#include "tests/pipelines/scenes.h"

#include "base/hash.h"
#include "ir/raw.h"
#include "tests/layer/fixture.h"

#include <math.h>
#include <string.h>

enum {
    VERTEX = VK_SHADER_STAGE_VERTEX_BIT,
    TESSELLATION =
        VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT | VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT,
    GEOMETRY = VK_SHADER_STAGE_GEOMETRY_BIT,
    FRAGMENT = VK_SHADER_STAGE_FRAGMENT_BIT,
    COMPUTE = VK_SHADER_STAGE_COMPUTE_BIT,
    FIVE_STAGES = VERTEX | TESSELLATION | GEOMETRY | FRAGMENT,
};

/* In the order of VkShaderStageFlagBits. */
static const char *const endings[] = {"vert", "tesc", "tese", "geom", "frag", "comp"};

static const struct scene {
    const char *name, *variant;
    VkShaderStageFlags stages;
    enum { SEPARATE_MODULES, ONE_MODULE, LIBRARIES } form;
    VkShaderStageFlags float16_only; /* these stages do not declare StorageInputOutput16 */
} scenes[] = {
    {"a barrier", "plain", COMPUTE},
    {"two stages", "plain", VERTEX | FRAGMENT},
    {"tessellation", "plain", VERTEX | TESSELLATION | FRAGMENT},
    {"geometry from libraries", "plain", VERTEX | GEOMETRY | FRAGMENT, LIBRARIES},
    {"five stages in one module", "plain", FIVE_STAGES, ONE_MODULE},
    {"a point size that later stages read", "sized", FIVE_STAGES},
    {"f16 in one module", "half", FIVE_STAGES, ONE_MODULE},
    {"f16 under Float16 alone", "half", FIVE_STAGES, LIBRARIES, FIVE_STAGES},
    {"f16 under Float16 alone in one stage", "half", VERTEX | FRAGMENT, SEPARATE_MODULES, FRAGMENT},
};

static bool is_possible(const struct scene *scene)
{
    if (strcmp(scene->variant, "sized") == 0)
        return runner.features.core.features.shaderTessellationAndGeometryPointSize;
    return true;
}

/* Turns the capability into a second Float16, so that no word moves. */
static void undeclare_16_bit_io(uint32_t *words, size_t size)
{
    for (struct ir_raw raw = ir_raw_start(words, size); ir_raw_next(&raw);) {
        if (raw.opcode == SpvOpCapability && raw.words[1] == SpvCapabilityStorageInputOutput16)
            words[raw.words - words + 1] = SpvCapabilityFloat16;
    }
}

static VkShaderModule create_module(struct arena *arena, const struct scene *scene, unsigned stage)
{
    const char *ending = scene->form == ONE_MODULE ? "linked" : endings[stage];
    struct os_file file =
        test_read_file(arena, test_format(arena, MODULE_FOLDER "/%s.%s", scene->variant, ending));
    uint32_t *words = test_copy(arena, file.bytes, file.size);

    if (scene->float16_only >> stage & 1)
        undeclare_16_bit_io(words, file.size);
    return runner_create_stage(&runner, &(struct runner_shader){words, file.size}).module;
}

/* Returns the number of stages. */
static unsigned create_shaders(const struct scene *scene, struct runner_shader *shaders)
{
    struct arena arena = {0};
    unsigned count = 0;

    for (unsigned stage = 0; stage < COUNT_OF(endings); stage++) {
        if (!(scene->stages >> stage & 1))
            continue;
        bool is_shared = count && scene->form == ONE_MODULE;
        VkShaderModule module = is_shared ? shaders[0].module : create_module(&arena, scene, stage);
        shaders[count++] = (struct runner_shader){.module = module, .stage = 1u << stage};
    }
    arena_free(&arena);
    return count;
}

static bool are_near(const float *found, const float *expected, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!(fabsf(found[i] - expected[i]) < 0.01F)) {
            print_error("value %zu is %g, not %g\n", i, found[i], expected[i]);
            return false;
        }
    }
    return true;
}

/* Of the two pixels, the second is discarded. */
static bool draws(const struct scene *scene, struct runner_draw *draw, unsigned stage_count,
                  struct spoiling spoiling)
{
    struct {
        uint32_t zero;
        float seven;
    } numbers = {0, 7};
    float colors[8] = {0}, depths[2] = {1, 1};
    const float drawn[8] = {(float)stage_count - 1, 2 * 7, 345, 0.5F * -6};
    const float magenta[8] = {1, 0, 1, 1}, nothing[8] = {0};
    bool is_blank = scene->stages & spoiling.blanked;
    const float *expected = is_blank ? nothing : spoiling.is_painted ? magenta : drawn;
    struct runner_image color = {VK_FORMAT_R32G32B32A32_SFLOAT, 2, 1, .texels = colors,
                                 .texel_size = 4 * sizeof(float)};
    struct runner_image depth = {VK_FORMAT_D32_SFLOAT, 2, 1, .texels = depths,
                                 .texel_size = sizeof(float)};
    struct runner_binding binding = {.bytes = &numbers, .size = sizeof numbers};
    struct runner_draw whole = *draw;

    whole.resources = (struct runner_resources){&binding, 1};
    whole.colors[0] = &color;
    whole.depth = &depth;
    whole.create = scene->form == LIBRARIES ? runner_create_from_libraries : NULL;
    return runner_draw(&runner, &whole) && are_near(colors, expected, COUNT_OF(colors)) &&
           are_near(depths, (const float[]){is_blank ? 1 : 0.25F, 1}, COUNT_OF(depths));
}

static bool swaps(struct runner_shader shader, bool is_blank)
{
    uint32_t numbers[2] = {3, 4};
    struct runner_binding binding = {.bytes = numbers, .size = sizeof numbers};

    return runner_dispatch(&runner, &(struct runner_dispatch){shader, {&binding, 1}}) &&
           numbers[is_blank] == 4 && numbers[!is_blank] == 3;
}

/* Of the scene, the kind of device and the modules that have come out of the layer. */
static uint64_t key_of(const struct scene *scene, const char *kind)
{
    uint64_t parts[2 + RUNNER_STAGE_LIMIT] = {scene - scenes, hash_bytes(kind, strlen(kind))};

    for (unsigned i = 0; i < recorder.shader_count && i < RUNNER_STAGE_LIMIT; i++)
        parts[2 + i] = recorder.shaders[i].hash;
    return hash_bytes(parts, sizeof parts);
}

static bool passes(const struct scene *scene, const char *kind, struct spoiling spoiling)
{
    static uint64_t passed[1024];
    static unsigned passed_count;
    struct runner_draw draw = {0};

    recorder.shader_count = 0;
    unsigned stage_count = create_shaders(scene, draw.shaders);
    uint64_t key = key_of(scene, kind);

    if (runner.result || runner.validation_messages)
        return false;
    for (unsigned i = 0; i < passed_count; i++) {
        if (passed[i] == key)
            return true;
    }
    bool is_right = scene->stages == COMPUTE ? swaps(draw.shaders[0], spoiling.blanked & COMPUTE)
                                             : draws(scene, &draw, stage_count, spoiling);
    if (!is_right || runner.validation_messages)
        return false;
    if (passed_count < COUNT_OF(passed))
        passed[passed_count++] = key;
    return true;
}

unsigned scenes_run_spoilt(const char *kind, struct spoiling spoiling)
{
    unsigned failures = 0;

    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        if (is_possible(&scenes[i]) && !passes(&scenes[i], kind, spoiling)) {
            print_error("fails: %s, on a device with %s\n", scenes[i].name, kind);
            failures++;
        }
        runner_release(&runner);
        runner.validation_messages = 0;
    }
    return failures;
}

unsigned scenes_run(const char *kind)
{
    return scenes_run_spoilt(kind, (struct spoiling){0});
}
