/* What libFuzzer calls and offers. */
#ifndef TESTS_FUZZ_FUZZER_H
#define TESTS_FUZZ_FUZZER_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

/* Ends the run with a finding if there is a complaint. */
static inline void fuzz_expect_none(const char *complaint, const char *what)
{
    if (complaint) {
        fprintf(stderr, "FINDING: %s: %s\n", what, complaint);
        abort();
    }
}

#endif
