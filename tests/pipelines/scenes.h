/* Whole pipelines of the shaders in shaders/, and the results that their sources promise. */
#ifndef TESTS_PIPELINES_SCENES_H
#define TESTS_PIPELINES_SCENES_H

#include "vk/runner/runner.h"

/* Runs every pipeline that the open runner's features allow, and returns how many were invalid or
 * gave a wrong result. A pipeline whose mended shaders have passed on a device of this `kind`
 * before is not run again: the driver's compiler is most of the test's time. */
unsigned scenes_run(const char *kind);

/* The same, under a plan that spoils the results on purpose. */
struct spoiling {
    bool is_painted;
    VkShaderStageFlags blanked;
};

unsigned scenes_run_spoilt(const char *kind, struct spoiling spoiling);

#endif
