/* naga, as wgpu-native runs it on a shader module: it parses, validates and reflects, and generates
 * no SPIR-V. */
#ifndef TESTS_BENCHMARK_NAGA_H
#define TESTS_BENCHMARK_NAGA_H

#include <stddef.h>

/* Opens a device, which stays open. */
void naga_start(void);

/* An error in the text ends the program. */
void naga_check(const char *text, size_t size);

#endif
