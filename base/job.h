/* A job owns one arena and one way out. Whatever goes wrong inside it records a message and jumps
 * back to job_run(), so functions that take a job return only good values.
 *
 * Code inside a job holds nothing but arena memory: no lock, open file or Vulkan object. The jump
 * must not cross another library's frames, and jobs never nest. */
#ifndef BASE_JOB_H
#define BASE_JOB_H

#include "base/arena.h"
#include "base/macros.h"

#include <setjmp.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum failure_kind {
    FAILURE_NONE,
    FAILURE_MEMORY,      /* the system or the arena's cap refused */
    FAILURE_MALFORMED,   /* the input breaks the rules of its format */
    FAILURE_LIMIT,       /* the input is past a limit that the manual states */
    FAILURE_UNSUPPORTED, /* the input may be valid, but this work cannot be done on it */
};

struct failure {
    enum failure_kind kind;
    char message[256];
};

/* Fills in a failure outside a job. It returns false, for the caller to pass on. */
bool failure_set(struct failure *failure, enum failure_kind kind, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* All zeros is a job that is ready to run. */
struct job {
    struct arena arena;
    struct failure failure;
    jmp_buf way_out;
    struct job *scratch, *owner; /* see job_scratch() */
};

/* Calls `work`. On false, job->failure says why. Either way the arena keeps what was allocated,
 * through further runs, until job_free(). */
bool job_run(struct job *job, void (*work)(struct job *, void *), void *data);
void job_free(struct job *job);

/* Runs a job of its own and frees it, for work that keeps nothing in the job's arena. */
bool job_run_once(void (*work)(struct job *, void *), void *data, struct failure *why);

/* Stands in for the job where memory is needed only for a while. It has an arena of its own, which
 * job_free_scratch() or job_free() frees, and it fails by the job's way out. */
struct job *job_scratch(struct job *job);
void job_free_scratch(struct job *job);

_Noreturn void job_fail(struct job *job, enum failure_kind kind, const char *format, ...)
    PRINTF_LIKE(3, 4);
_Noreturn void job_fail_memory(struct job *job);

/* Uninitialised room for `count` items. */
static inline void *job_allocate(struct job *job, size_t count, size_t size)
{
    void *items = count <= SIZE_MAX / size ? arena_allocate(&job->arena, count * size) : NULL;
    if (!items)
        job_fail_memory(job);
    return items;
}

static inline void *job_allocate_zeros(struct job *job, size_t count, size_t size)
{
    void *items = job_allocate(job, count, size);
    return memset(items, 0, count * size);
}

#define JOB_NEW(job, type) ((type *)job_allocate_zeros(job, 1, sizeof(type)))
#define JOB_NEW_ARRAY(job, type, count) ((type *)job_allocate_zeros(job, count, sizeof(type)))

void *job_copy(struct job *job, const void *items, size_t count, size_t size);
char *job_format(struct job *job, const char *format, ...) PRINTF_LIKE(2, 3);

/* For a result that is NULL without memory, which fails the job. */
const char *job_checked(struct job *job, const char *string);

#endif
