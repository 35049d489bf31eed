/* The peer for SPIR-V: SPIRV-Tools' optimizer with no pass and no validation. */
#ifndef TESTS_BENCHMARK_OPTIMIZER_H
#define TESTS_BENCHMARK_OPTIMIZER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Reads the module and writes it again, to `path` unless that is NULL. False if it cannot. */
bool optimizer_run(const uint32_t *words, size_t count, const char *path);

#ifdef __cplusplus
}
#endif

#endif
