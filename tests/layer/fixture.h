/* What the layer's tests share. The chain is: the test, Shadermend, the recorder, and then either
 * the validation layer and the driver, or nothing that sees a shader. */
#ifndef TESTS_LAYER_FIXTURE_H
#define TESTS_LAYER_FIXTURE_H

#include "mend/code.h"
#include "tests/layer/recorder.h"
#include "tests/support/support.h"
#include "tests/unit.h"
#include "vk/runner/runner.h"

extern struct runner runner;

/* Those of tests/layer/shaders/. */
extern const struct code negate_comp, double_comp, negate_rgen, negate_vert, negate_frag, half_vert,
    half_frag, discard_frag, specialized_comp, specialized_frag, gain_comp, sized_comp,
    unsized_comp, widths_comp;

/* Each test starts with the layer on, `float-negate-bits` in the plan and an empty log, and may
 * change the variables before it opens the runner. It fails if the validation layer has spoken. */
#define LAYER_TEST(name) cmocka_unit_test_setup_teardown(name, fixture_set_up, fixture_tear_down)

int fixture_set_up(void **state);
int fixture_tear_down(void **state);

/* `options` may be NULL. */
void open_instance(const struct runner_options *options);

/* False, with the runner closed, if the driver lacks one of the options' device extensions. */
bool try_on_driver(const struct runner_options *options);

/* Skips the test instead. */
void open_on_driver(const struct runner_options *options);

/* With the recorder in the driver's place. */
void open_on_recorder(void);

/* Closes the runner, so that it can be opened again, and fails if validation has spoken. */
void close_runner(void);

#define DEVICE_FUNCTION(name) ((PFN_##name)vkGetDeviceProcAddr(runner.device, #name))

void set_variable(const char *name, const char *value);

/* A path that holds until the test ends. */
const char *in_home(const char *name);

/* Makes the JSON the one rule file of the test's own. */
void use_rules(const char *json);

/* Leaves no rule and no pass in the plan. */
void use_empty_plan(void);

/* The lines that the layer has logged in this test. */
const char *log_text(void);
unsigned log_line_count(void);

/* A copy that faults when it is written to. */
const void *read_only(const void *bytes, size_t size);
#define READ_ONLY(type, ...) ((const type *)read_only(&(type){__VA_ARGS__}, sizeof(type)))

/* An address that faults when it is read. */
const void *dangling(void);

#define UNKNOWN_STRUCTURE_TYPE ((VkStructureType)1999999000)

/* Both are read-only. */
const VkShaderModuleCreateInfo *module_info(struct code code);
const VkBaseInStructure *unknown_structure(const void *next);

/* A stage that carries its code in `chain`. */
VkPipelineShaderStageCreateInfo chained_stage(VkShaderStageFlagBits stage, const void *chain);
VkComputePipelineCreateInfo compute_info(const void *stage_chain, uint64_t tag);
VkShaderCreateInfoEXT shader_object_info(VkShaderStageFlagBits stage, struct code code);

/* That this many shaders have come down, and none of them with an OpFNegate. */
void assert_mended(unsigned count);

#endif
