/* Keeps the score of a conformance suite, and holds it against tests/wgsl/expectations.inc. */
#ifndef TESTS_WGSL_SUPPORT_SUITE_H
#define TESTS_WGSL_SUPPORT_SUITE_H

#include "tests/support/support.h"

#include <cjson/cJSON.h>

struct suite;

/* `name` is what its rows have first in the expectations. */
struct suite *suite_open(const char *name);

/* Calls `run` with each line of the corpus's NAME.jsonl whose case's name contains `filter`, which
 * may be NULL. */
void suite_for_each_case(struct suite *suite, const char *filter,
                         void (*run)(struct suite *, const cJSON *, void *), void *data);

/* `failure` says what went wrong, or is NULL for a pass. A new failure or a stale expectation is
 * printed at once. The group follows from the name: a CTS query's first folder, or a path's. */
void suite_record(struct suite *suite, const char *name, const char *failure);

/* Prints the score by group, frees the suite and returns the exit status. If every case was to
 * run, an expectation that none met is stale too. */
int suite_close(struct suite *suite, bool ran_all);

#endif
