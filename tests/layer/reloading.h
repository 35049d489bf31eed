/* For the tests of live mode. A program that links this has a clock of its own for the layer, so
 * that nothing waits for the layer's next look at the files. */
#ifndef TESTS_LAYER_RELOADING_H
#define TESTS_LAYER_RELOADING_H

#include "logging/record.h"
#include "tests/layer/fixture.h"

/* As fixture_set_up(), with live mode on, no pass, an empty rule file and an empty folder of
 * replacements. */
int reloading_set_up(void **state);

#define LIVE_TEST(name) cmocka_unit_test_setup_teardown(name, reloading_set_up, fixture_tear_down)

/* The layer's next chance to look at the files is one at which it does. */
void let_a_second_pass(void);

/* Each lets a second pass. NULL removes the file. */
void save_file(const char *name, const char *text);
void save_rules(const char *rules);

/* A rule under which `-x` is `x + addend`, in a stage or, for NULL, in all. */
void save_adding_rule(const char *stage, unsigned addend);

/* The name of the shader's replacement. */
const char *replacement_of(struct code shader, const char *ending);

/* WGSL that stands in for negate.comp, and adds to the value. */
void save_adding_replacement(unsigned addend);

/* negate.comp as a pipeline that outlives runner_release_unkept(). */
struct runner_pipeline make_negating_pipeline(struct runner *on);

/* What it makes of 1, in a command buffer that is recorded now. */
float run_negating_pipeline(struct runner *on, const struct runner_pipeline *pipeline);

/* What `doctor` would read of the run. */
const struct record_head *last_record(struct arena *arena);

#endif
