/* A module as a fuzzer's input. spirv_input.c also gives libFuzzer a mutator that knows where
 * instructions begin and which ids could stand for each other. */
#ifndef TESTS_FUZZ_SPIRV_INPUT_H
#define TESTS_FUZZ_SPIRV_INPUT_H

#include "tests/fuzz/fuzzer.h"
#include "tests/support/pass_list.h"

/* The passes and their values, which the generator's word of the header chooses: all of them if its
 * low byte is 0, and else one, or about a half. */
void choose_passes(struct code code, struct pass_list *list);

#endif
