#include "tests/wgsl/runner/jobs.h"

#include "tests/support/support.h"

#include <stdio.h>
#include <stdlib.h>

void for_each_job(void (*run)(const cJSON *job, void *data), void *data)
{
    char *line = NULL;
    size_t capacity = 0;

    while (getline(&line, &capacity, stdin) > 0) {
        cJSON *job = cJSON_Parse(line);

        if (!job)
            test_fail("a job is not JSON");
        run(job, data);
        fflush(stdout); /* so that a crash in the next job loses no answer */
        cJSON_Delete(job);
    }
    free(line);
}

void answer_job(const char *failure)
{
    cJSON *answer = failure ? cJSON_CreateString(failure) : cJSON_CreateNull();
    char *line = cJSON_PrintUnformatted(answer);

    if (!line)
        test_fail("out of memory");
    puts(line);
    cJSON_free(line);
    cJSON_Delete(answer);
}

const char *string_at(const cJSON *object, const char *key)
{
    return cJSON_GetStringValue(cJSON_GetObjectItem(object, key));
}
