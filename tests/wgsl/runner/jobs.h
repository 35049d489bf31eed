/* How run.py talks to the programs that run its cases. Each line of their input is a job in JSON.
 * They answer it with a line of JSON, which is a string if something went wrong. */
#ifndef TESTS_WGSL_RUNNER_JOBS_H
#define TESTS_WGSL_RUNNER_JOBS_H

#include <cjson/cJSON.h>

void for_each_job(void (*run)(const cJSON *job, void *data), void *data);

/* `failure` is NULL for a case that passed. */
void answer_job(const char *failure);

/* NULL if the object has no such string. */
const char *string_at(const cJSON *object, const char *key);

#endif
