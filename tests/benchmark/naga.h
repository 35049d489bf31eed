/* naga, as wgpu-native runs it. For a shader module it parses, validates and reflects, and
 * generates no SPIR-V. */
#ifndef TESTS_BENCHMARK_NAGA_H
#define TESTS_BENCHMARK_NAGA_H

#include <wgpu.h>

/* Opens a device, which stays open. */
WGPUDevice naga_start(void);

/* An error in the text ends the program. */
WGPUShaderModule naga_create_module(const char *text, size_t size);
void naga_check(const char *text, size_t size);

#endif
