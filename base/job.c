#include "base/job.h"

#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>

static void PRINTF_LIKE(3, 0)
    record(struct failure *failure, enum failure_kind kind, const char *format, va_list arguments)
{
    vsnprintf(failure->message, sizeof failure->message, format, arguments);
    failure->kind = kind;
}

bool failure_set(struct failure *failure, enum failure_kind kind, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    record(failure, kind, format, arguments);
    va_end(arguments);
    return false;
}

bool job_run(struct job *job, void (*work)(struct job *, void *), void *data)
{
    job->failure.kind = FAILURE_NONE;
    if (setjmp(job->way_out))
        return false;
    work(job, data);
    return true;
}

void job_free(struct job *job)
{
    job_free_scratch(job);
    job->scratch = NULL;
    arena_free(&job->arena);
}

bool job_run_once(void (*work)(struct job *, void *), void *data, struct failure *why)
{
    struct job job = {0};
    bool done = job_run(&job, work, data);

    *why = job.failure;
    job_free(&job);
    return done;
}

struct job *job_scratch(struct job *job)
{
    if (!job->scratch)
        job->scratch = JOB_NEW(job, struct job);
    job->scratch->owner = job;
    job->scratch->arena.cap = (job->arena.cap ? job->arena.cap : ARENA_DEFAULT_CAP) / 4 + 1;
    return job->scratch;
}

void job_free_scratch(struct job *job)
{
    if (job->scratch)
        arena_free(&job->scratch->arena);
}

void job_fail(struct job *job, enum failure_kind kind, const char *format, ...)
{
    va_list arguments;

    job = job->owner ? job->owner : job;
    va_start(arguments, format);
    record(&job->failure, kind, format, arguments);
    va_end(arguments);
    longjmp(job->way_out, 1);
}

void job_fail_memory(struct job *job)
{
    job_fail(job, FAILURE_MEMORY, "out of memory, with %zu KiB in use", job->arena.reserved >> 10);
}

void *job_copy(struct job *job, const void *items, size_t count, size_t size)
{
    void *copy = job_allocate(job, count, size);
    return count ? memcpy(copy, items, count * size) : copy;
}

const char *job_checked(struct job *job, const char *string)
{
    if (!string)
        job_fail_memory(job);
    return string;
}

char *job_format(struct job *job, const char *format, ...)
{
    struct text text = {.arena = &job->arena};
    va_list arguments;

    va_start(arguments, format);
    text_vformat(&text, format, arguments);
    va_end(arguments);
    if (text.failed)
        job_fail_memory(job);
    return text.bytes;
}
