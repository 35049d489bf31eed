/* Generated programs, for tests that need many shaders. */
#ifndef TESTS_AUDIT_GENERATE_PROGRAMS_H
#define TESTS_AUDIT_GENERATE_PROGRAMS_H

#include "audit/generate/generate.h"
#include "audit/inputs/input.h"
#include "audit/subject.h"

/* A device that has everything, and one with Vulkan 1.0 and nothing optional. */
extern const struct generate_target programs_full_target, programs_least_target;

/* Those of a device that has subgroups of eight. */
extern const struct input_limits programs_input_limits;

/* Its code is in `arena`. They fail the test if the generator does. */
struct subject programs_generate(struct arena *arena, const struct generate_target *target,
                                 uint64_t seed);
struct subject programs_vary(struct arena *arena, struct subject original, uint64_t seed);

/* The program of a seed for the full target, or for one seed in eight for the least. */
struct subject programs_of_seed(struct arena *arena, uint64_t seed);

/* The validator's environment for a program: the oldest Vulkan that takes its version. */
const char *programs_environment(struct code code);

#endif
