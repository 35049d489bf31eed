/* What libFuzzer calls and offers, and what all targets share. */
#ifndef TESTS_FUZZ_FUZZER_H
#define TESTS_FUZZ_FUZZER_H

#include "base/log.h"

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

/* Its messages are made, and go nowhere, whatever file an input names for them. */
extern const struct log silent_log;

/* For readers that take a path. Each process has a working folder of its own. */
void fuzz_write_file(const char *path, const void *bytes, size_t size);

/* Ends the run with a finding if there is a complaint. */
static inline void fuzz_expect_none(const char *complaint, const char *what)
{
    if (complaint) {
        fprintf(stderr, "FINDING: %s: %s\n", what, complaint);
        abort();
    }
}

static inline void fuzz_expect(bool holds, const char *what)
{
    fuzz_expect_none(holds ? NULL : "it does not hold", what);
}

#endif
