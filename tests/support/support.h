/* What test programs share. */
#ifndef TESTS_SUPPORT_SUPPORT_H
#define TESTS_SUPPORT_SUPPORT_H

#include "base/macros.h"
#include "base/os.h"

#define TEST_LAYER "VK_LAYER_SHADERMEND_polyfill"
#define TEST_VALIDATION_LAYER "VK_LAYER_KHRONOS_validation"

/* The exit status that ctest counts as a skip. */
enum { TEST_SKIPPED = 77 };

/* Each prints the reason and exits. */
_Noreturn void test_skip(const char *format, ...) PRINTF_LIKE(1, 2);
_Noreturn void test_fail(const char *format, ...) PRINTF_LIKE(1, 2);

/* Whether tests/support/on-stack chose the current stack. */
bool test_on_current_stack(void);

/* The path of `name` among the unpacked corpora. Without it the test skips, or fails in CI. */
const char *test_corpus_path(struct arena *arena, const char *name);

/* The same, but it returns NULL in place of skipping. */
const char *test_corpus_find(struct arena *arena, const char *name);

/* Fails the test if the file cannot be read. */
struct os_file test_read_file(struct arena *arena, const char *path);

/* Both fail the test if memory runs out. */
void *test_copy(struct arena *arena, const void *bytes, size_t size);
char *test_format(struct arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
