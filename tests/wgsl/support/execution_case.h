/* Reading a case of cts-execution. */
#ifndef TESTS_WGSL_SUPPORT_EXECUTION_CASE_H
#define TESTS_WGSL_SUPPORT_EXECUTION_CASE_H

#include "tests/support/support.h"

#include <cjson/cJSON.h>

const char *string_at(const cJSON *object, const char *key);
uint32_t number_at(const cJSON *object, const char *key);
double item_of(const cJSON *array, int index);

struct os_file decode_base64(struct arena *arena, const char *text);

/* `type` is a check's: "f32", "i32" and their like. */
double read_number(const char *bytes, const char *type);

#endif
