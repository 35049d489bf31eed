/* What the tests of the NaN watch share. */
#ifndef TESTS_WATCH_WATCHING_H
#define TESTS_WATCH_WATCHING_H

#include "tests/layer/fixture.h"

/* Each test starts as the layer's do, but with the watch on and an empty plan. */
#define WATCH_TEST(name) cmocka_unit_test_setup_teardown(name, watch_set_up, watch_tear_down)

int watch_set_up(void **state);
int watch_tear_down(void **state);

/* It lasts until the test ends. */
extern struct arena test_arena;

/* One of CMakeLists.txt's. Each `variant` has another hash, so it is reported anew. */
struct code watched_module(const char *name, uint32_t variant);

/* The outputs of a compute shader, or the pixels of a draw. */
struct outputs {
    float values[2 * 3 * 4];
};

/* The shader with its case on this line, or 0 for none. */
struct runner_shader chosen_case(struct code code, uint32_t line);

/* Those of shaders/common.glsl, and the outputs. */
struct runner_resources case_resources(struct outputs *outputs);

struct outputs dispatch_case(struct code code, uint32_t line);

struct case_file {
    const char *source;
    VkShaderStageFlagBits stage;
    const char *module; /* NULL if it has the source's name */
};

extern const struct case_file stage_files[5];

/* Draws with this shader, and with what else it needs of those files. */
struct outputs draw_case(VkShaderStageFlagBits stage, struct code code, uint32_t line);

/* What the layer has logged since the last call. */
const char *new_log_text(void);

/* That `text` is one warning, of an instruction `op` of this module that `rest` then describes. */
void assert_report(const char *text, struct code code, const char *op, const char *rest);

#endif
