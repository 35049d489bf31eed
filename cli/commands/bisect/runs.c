/* The answers so far, and the folder in which the runs leave their shaders. */
#include "base/os.h"
#include "cli/commands/bisect/bisect.h"
#include "cli/common/dump_index.h"

#include <stdio.h>

void bisect_say(const struct bisect *bisect, const char *format, ...)
{
    struct text line = {.arena = bisect->arena};
    va_list arguments;

    va_start(arguments, format);
    text_vformat(&line, format, arguments);
    va_end(arguments);
    if (!bisect->stopped)
        fprintf(stderr, "bisect: %s\n", cli_printable(bisect->arena, cli_string(&line)));
}

struct run *runs_add(struct bisect *bisect, uint64_t trial, enum answer answer)
{
    struct run *run = cli_allocate(bisect->arena, 1, sizeof *run), *last = bisect->last_run;

    *run = (struct run){trial, answer, last ? last->number + 1 : 1};
    *(last ? &last->next : &bisect->runs) = run;
    return bisect->last_run = run;
}

/* A session's file stores these hashes, so what is hashed cannot change: the lines of the rule. */
static uint64_t hash_trial(const struct trial *trial)
{
    struct arena scratch = {0};
    const char *file = trial_file(&scratch, trial, BISECT_TRIAL_ID, NULL);
    const char *rule = strchr(file, '[') + strlen("[\n");
    uint64_t hash = hash_bytes(rule, strlen(rule) - strlen("\n  ]\n}\n"));

    arena_free(&scratch);
    return hash;
}

const struct run *runs_try(struct bisect *bisect, const struct trial *trial)
{
    if (bisect->stopped)
        return NULL;

    uint64_t hash = hash_trial(trial);
    for (const struct run *run = bisect->runs; run; run = run->next) {
        if (run->trial == hash)
            return run;
    }
    struct run *run = runs_add(bisect, hash, ANSWER_NONE);
    run->answer = bisect->judge(bisect, trial, run);
    bisect->stopped = run->answer == ANSWER_NONE;
    return bisect->stopped ? NULL : run;
}

bool runs_succeed(struct bisect *bisect, const struct trial *trial)
{
    const struct run *run = runs_try(bisect, trial);
    return run && run->answer == ANSWER_GOOD;
}

static const char *fresh_index_path(const struct bisect *bisect)
{
    return cli_path(bisect->arena, bisect->folder, "index.jsonl");
}

const char *runs_index_path(const struct bisect *bisect, const struct run *run)
{
    return cli_path(bisect->arena, bisect->folder, "run-%u.jsonl", run->number);
}

size_t runs_count_shaders(const struct bisect *bisect)
{
    struct arena scratch = {0};
    size_t count = dump_index_read(&scratch, fresh_index_path(bisect)).count;

    arena_free(&scratch);
    return count;
}

bool runs_keep_index(const struct bisect *bisect, const struct run *run)
{
    const char *path = runs_index_path(bisect, run);
    os_error error = os_rename(fresh_index_path(bisect), path);

    if (error == OS_MISSING)
        return true;
    if (error)
        cli_error("cannot write %s: %s", path, os_error_text(error));
    return !error;
}

void runs_remove_folder(const struct bisect *bisect)
{
    struct os_listing listing;

    os_list_folder(bisect->arena, bisect->folder, &listing);
    for (size_t i = 0; i < listing.count; i++)
        os_remove(cli_path(bisect->arena, bisect->folder, "%s", listing.names[i]));
    os_remove(bisect->folder);
}
