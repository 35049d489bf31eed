#include "tests/layer/fixture.h"

#include "discard.frag.h"
#include "double.comp.h"
#include "gain.comp.h"
#include "half.frag.h"
#include "half.vert.h"
#include "negate.comp.h"
#include "negate.frag.h"
#include "negate.rgen.h"
#include "negate.vert.h"
#include "sized.comp.h"
#include "specialized.comp.h"
#include "specialized.frag.h"
#include "unsized.comp.h"
#include "widths.comp.h"

#include <string.h>
#include <sys/mman.h>

#define SHADER(name) const struct code name = {name##_words, sizeof name##_words}

SHADER(discard_frag);
SHADER(double_comp);
SHADER(gain_comp);
SHADER(half_frag);
SHADER(half_vert);
SHADER(negate_comp);
SHADER(negate_frag);
SHADER(negate_rgen);
SHADER(negate_vert);
SHADER(sized_comp);
SHADER(specialized_comp);
SHADER(specialized_frag);
SHADER(unsized_comp);
SHADER(widths_comp);

struct runner runner;

static struct arena arena;

const char *in_home(const char *name)
{
    return test_format(&arena, "%s/%s", os_variable("HOME"), name);
}

void set_variable(const char *name, const char *value)
{
    assert_int_equal(os_set_variable(name, value), 0);
}

int fixture_set_up(void **state)
{
    static const char *const unset[] = {
        "SHADERMEND_AS_APP", "SHADERMEND_AS_DRIVER", "SHADERMEND_DATABASE", "SHADERMEND_DISABLE",
        "SHADERMEND_DUMP",   "SHADERMEND_LIVE",      "SHADERMEND_LOG",      "SHADERMEND_REPLACE",
        "SHADERMEND_SKIP",   "VK_INSTANCE_LAYERS"};

    (void)state;
    for (size_t i = 0; i < COUNT_OF(unset); i++)
        set_variable(unset[i], NULL);
    set_variable("SHADERMEND", "1");
    set_variable("SHADERMEND_PASSES", "float-negate-bits");
    set_variable("SHADERMEND_LOG_FILE", in_home("log"));
    set_variable("VK_ADD_LAYER_PATH", test_format(&arena, "%s/tests/share/vulkan/explicit_layer.d",
                                                  os_variable("SHADERMEND_TEST_BUILD")));
    recorder = (struct recorder){0};
    return os_write_file(in_home("log"), "", 0);
}

int fixture_tear_down(void **state)
{
    (void)state;
    close_runner();
    arena_free(&arena);
    return 0;
}

void open_instance(const struct runner_options *options)
{
    struct runner_options layered = options ? *options : (struct runner_options){0};

    layered.layers[0] = RECORDER_LAYER;
    layered.layers[1] = recorder.is_driver ? NULL : TEST_VALIDATION_LAYER;
    assert_true(runner_open_instance(&runner, &layered));
}

bool try_on_driver(const struct runner_options *options)
{
    open_instance(options);
    for (const char *const *name = runner.options.device_extensions; *name; name++) {
        if (!runner_has_extension(&runner, NULL, *name)) {
            print_message("the driver lacks %s\n", *name);
            close_runner();
            return false;
        }
    }
    assert_true(runner_open_device(&runner));
    return true;
}

void open_on_driver(const struct runner_options *options)
{
    if (!try_on_driver(options))
        skip();
}

void open_on_recorder(void)
{
    recorder.is_driver = true;
    open_on_driver(NULL);
}

void close_runner(void)
{
    runner_close(&runner);

    unsigned messages = runner.validation_messages;
    runner.validation_messages = 0;
    assert_int_equal(messages, 0);
}

void use_rules(const char *json)
{
    const char *text = test_format(&arena, "{\"format\": 1, \"rules\": [%s]}", json);

    assert_int_equal(os_write_file(in_home("rules.json"), text, strlen(text)), 0);
    set_variable("SHADERMEND_DATABASE", in_home("rules.json"));
}

void use_empty_plan(void)
{
    set_variable("SHADERMEND_PASSES", NULL);
    set_variable("SHADERMEND_SKIP", "built-in");
}

const char *log_text(void)
{
    return test_read_file(&arena, in_home("log")).bytes;
}

unsigned log_line_count(void)
{
    unsigned count = 0;

    for (const char *c = log_text(); *c; c++)
        count += *c == '\n';
    return count;
}

static void *map_pages(size_t size, int protection)
{
    void *pages = mmap(NULL, size, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    assert_ptr_not_equal(pages, MAP_FAILED);
    return pages;
}

const void *read_only(const void *bytes, size_t size)
{
    void *copy = memcpy(map_pages(size, PROT_READ | PROT_WRITE), bytes, size);

    assert_int_equal(mprotect(copy, size, PROT_READ), 0);
    return copy;
}

const void *dangling(void)
{
    return map_pages(1, PROT_NONE);
}

const VkShaderModuleCreateInfo *module_info(struct code code)
{
    return READ_ONLY(VkShaderModuleCreateInfo, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                     .codeSize = code.size, .pCode = code.words);
}

const VkBaseInStructure *unknown_structure(const void *next)
{
    return READ_ONLY(VkBaseInStructure, UNKNOWN_STRUCTURE_TYPE, next);
}

VkPipelineShaderStageCreateInfo chained_stage(VkShaderStageFlagBits stage, const void *chain)
{
    return (VkPipelineShaderStageCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                             chain, .stage = stage, .pName = "main"};
}

VkComputePipelineCreateInfo compute_info(const void *stage_chain, uint64_t tag)
{
    return (VkComputePipelineCreateInfo){
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = chained_stage(VK_SHADER_STAGE_COMPUTE_BIT, stage_chain),
        .layout = (VkPipelineLayout)tag,
        .basePipelineIndex = -1,
    };
}

VkShaderCreateInfoEXT shader_object_info(VkShaderStageFlagBits stage, struct code code)
{
    return (VkShaderCreateInfoEXT){
        .sType = VK_STRUCTURE_TYPE_SHADER_CREATE_INFO_EXT,
        .stage = stage,
        .codeType = VK_SHADER_CODE_TYPE_SPIRV_EXT,
        .codeSize = code.size,
        .pCode = code.words,
        .pName = "main",
    };
}

void assert_mended(unsigned count)
{
    assert_int_equal(recorder.shader_count, count);
    for (unsigned i = 0; i < count; i++)
        assert_false(recorder.shaders[i].negates);
}
