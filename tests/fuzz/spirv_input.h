/* A module as a fuzzer's input. The generator's word of its header chooses what is done to it. */
#ifndef TESTS_FUZZ_SPIRV_INPUT_H
#define TESTS_FUZZ_SPIRV_INPUT_H

#include "tests/fuzz/fuzzer.h"
#include "tests/support/pass_list.h"

/* Runs all passes, one or about a half, with chosen values, device and pipeline. Or it does what
 * the layer does, with polyfills or the NaN watch. Gives `code` if that has failed or changed
 * nothing. */
struct code mend_as_chosen(struct arena *arena, struct code code);

/* The module with the chosen pipeline's constants, or else its defaults. It need not be valid,
 * since the validator cannot check what depends on a specialization constant. */
struct code specialize_as_chosen(struct arena *arena, struct code code);

/* Tells what mend_as_chosen() does, for a finding. */
void describe_choice(struct arena *arena, struct code code);

#endif
