/* run_cases [--fill] [--save FOLDER] PATH...: runs the .case files in and under each PATH. With
 * --save it only writes their original modules there, as seeds for the fuzzers. */
#include "tests/passes/runner/case.h"

#include "tests/support/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CASE_SECONDS = 60 };

/* Shared with the worker, so that it survives a driver's crash. */
struct progress {
    uint32_t next, passed, failed, skipped;
    char doing[64];
};

struct session {
    word_list paths;
    bool fills;
    const char *save_folder;
    struct progress *progress;
    struct runner runner;
    bool skipped; /* the case in hand */
};

/* The original, the passes' result, and their result from that. */
struct trial {
    struct module original;
    struct code mended, again;
};

static void note(struct session *session, const char *doing, const char *what)
{
    snprintf(session->progress->doing, sizeof session->progress->doing, "%s the %s module", doing,
             what);
}

static void check_valid(const struct test_case *test, const struct module *original,
                        struct code code, const char *what)
{
    const char *complaint = module_complaint(test, original, code);

    if (complaint)
        case_fail(test, "the %s module is invalid: %s\n%s", what, complaint,
                  readable_text(test, original, code));
}

static struct pass_list_result mend(const struct test_case *test, struct code code)
{
    struct pass_list_result result = pass_list_run(&test->job->arena, &test->passes, code);
    bool changed = !code_equal(result.code, code);

    if (result.failure.kind && !(test->refuses && result.failure.kind != FAILURE_MEMORY))
        case_fail(test, "a pass gave up: %s", result.failure.message);
    if (changed && pass_set_is_empty(&result.outcome.changed))
        case_fail(test, "the module changed, but no pass says so");
    if (changed && !pass_list_is_triggered(&test->passes, code))
        case_fail(test, "the module changed, but the layer's scan finds no trigger in it");
    return result;
}

static bool has_refused(const struct pass_list_result *result)
{
    for (unsigned i = 0; i < pass_count; i++) {
        if (result->outcome.tallies[i].refusals)
            return true;
    }
    return result->failure.kind != FAILURE_NONE;
}

static void check_marks(const struct test_case *test, const struct pass_list_result *again)
{
    for (unsigned i = 0; i < pass_count; i++) {
        if (pass_registry[i]->class == PASS_ALTERING && pass_set_has(&again->outcome.changed, i))
            case_fail(test, "%s alters its own result again", pass_registry[i]->name);
    }
}

static struct trial try_passes(struct session *session, const struct test_case *test, bool for_rows)
{
    struct trial trial = {compose_module(test, test->given, for_rows)};

    if (!test->is_invalid)
        check_valid(test, &trial.original, trial.original.code, "original");

    note(session, "running the passes on", "original");
    struct pass_list_result first = mend(test, trial.original.code);
    trial.mended = trial.again = first.code;
    if (test->refuses && !has_refused(&first))
        case_fail(test, "no pass reports a place that it left alone");
    if (code_equal(trial.mended, trial.original.code))
        return trial;
    check_valid(test, &trial.original, trial.mended, "mended");

    note(session, "running the passes on", "mended");
    struct pass_list_result second = mend(test, trial.mended);
    trial.again = second.code;
    check_marks(test, &second);
    if (!code_equal(trial.again, trial.mended))
        check_valid(test, &trial.original, trial.again, "twice mended");
    return trial;
}

static void fill_expectation(const struct test_case *test, const char *file, const char *text)
{
    const char *filled = job_format(test->job, "%.*s%s%s", (int)test->expectation_offset, file,
                                    text, file + test->expectation_offset);

    if (os_write_file(test->path, filled, strlen(filled)))
        case_fail(test, "it cannot be written");
    printf("filled %s\n%s\n", test->path, text);
}

static void check_text(const struct session *session, const struct test_case *test,
                       const struct trial *trial, const char *file)
{
    bool changed = !code_equal(trial->mended, trial->original.code);

    if (!changed && test->expectation != EXPECT_UNCHANGED)
        case_fail(test, "the passes change nothing");
    if (!changed)
        return;
    const char *text = compare_text(test, &trial->original, trial->mended);
    if (test->expectation == EXPECT_UNCHANGED)
        case_fail(test, "the module should stay as it is, but it changes\n%s", text);
    if (!test->expected.count && !session->fills)
        case_fail(test, "the expectation is empty; --fill would write\n%s", text);
    if (!test->expected.count)
        fill_expectation(test, file, text);
}

static void execute(struct session *session, const struct test_case *test, const struct run *run,
                    const struct trial *trial, struct code code, const char *what)
{
    struct runner *runner = &session->runner;

    note(session, "executing", what);
    if (!runner->device && !runner_open(runner, &(struct runner_options){0}))
        test_fail("%s returned %d", runner->failed_step, runner->result);
    execute_run(test, runner, run, &trial->original, code, what);
}

static void check_rows(struct session *session, const struct test_case *test, struct trial trial)
{
    if (trial.original.signature.result)
        trial = try_passes(session, test, true);
    VECTOR_FOR_EACH(const struct run, run, &test->runs) {
        if (run->stack && same(run->stack, "current") != test_on_current_stack())
            continue;
        if (!run->mended_only)
            execute(session, test, run, &trial, trial.original.code, "original");
        if (run->mended_only || !code_equal(trial.mended, trial.original.code))
            execute(session, test, run, &trial, trial.mended, "mended");
        if (!code_equal(trial.again, trial.mended))
            execute(session, test, run, &trial, trial.again, "twice mended");
    }
}

static void save_original(const struct session *session, const struct test_case *test)
{
    struct code code = compose_module(test, test->given, false).code;
    const char *path =
        job_format(test->job, "%s/%u.spv", session->save_folder, session->progress->next);

    if (os_write_file(path, code.words, code.size))
        case_fail(test, "%s cannot be written", path);
}

static void run_case(struct job *job, void *data)
{
    struct session *session = data;
    struct test_case test = {job, session->paths.items[session->progress->next]};
    const char *file = test_read_file(&job->arena, test.path).bytes;

    note(session, "composing", "original");
    case_read(&test, file);
    session->skipped = test.needs_current && !test_on_current_stack();
    if (session->skipped) {
        printf("skipped %s: it needs the current stack\n", test.path);
        return;
    }
    if (session->save_folder) {
        save_original(session, &test);
        return;
    }
    struct trial trial = try_passes(session, &test, false);
    check_text(session, &test, &trial, file);
    if (test.runs.count)
        check_rows(session, &test, trial);
}

static _Noreturn void work(struct session *session)
{
    struct progress *progress = session->progress;

    for (; progress->next < session->paths.count; progress->next++) {
        struct job job = {0};
        alarm(CASE_SECONDS);
        if (!job_run(&job, run_case, session))
            progress->failed++;
        else if (session->skipped)
            progress->skipped++;
        else
            progress->passed++;
        job_free(&job);
    }
    runner_close(&session->runner);
    exit(EXIT_SUCCESS);
}

/* One worker runs all cases. If it dies, that fails its case, and a new one takes the rest. */
static void supervise(struct session *session)
{
    struct progress *progress = session->progress;

    while (progress->next < session->paths.count) {
        int status = 0;
        pid_t worker = fork();
        if (worker == 0)
            work(session);
        if (worker < 0 || waitpid(worker, &status, 0) < 0)
            test_fail("cannot start a worker");
        if (status == 0)
            continue;
        bool in_case = progress->next < session->paths.count;
        printf("FAIL %s\n%s while %s\n\n",
               in_case ? session->paths.items[progress->next++] : "after the last case",
               WIFSIGNALED(status) ? os_signal_text(WTERMSIG(status)) : "An exit",
               in_case ? progress->doing : "closing");
        progress->failed++;
    }
}

struct invocation {
    struct session *session;
    char **arguments;
};

static void read_arguments(struct job *job, void *data)
{
    const struct invocation *invocation = data;

    for (char **argument = invocation->arguments; *argument; argument++) {
        if (same(*argument, "--fill"))
            invocation->session->fills = true;
        else if (same(*argument, "--save") && argument[1])
            invocation->session->save_folder = *++argument;
        else
            case_collect(job, &invocation->session->paths, *argument);
    }
}

int main(int argc, char **argv)
{
    static struct session session;
    static struct job job;
    struct progress *progress =
        mmap(NULL, sizeof *progress, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);

    setvbuf(stdout, NULL, _IONBF, 0);
    if (argc < 2)
        test_fail("usage: run_cases [--fill] [--save FOLDER] PATH...");
    if (progress == MAP_FAILED ||
        !job_run(&job, read_arguments, &(struct invocation){&session, argv + 1}))
        test_fail("out of memory");
    if (!session.paths.count)
        test_skip("there is no case");
    session.progress = progress;
    supervise(&session);
    printf("%u cases passed, %u failed, %u skipped\n", progress->passed, progress->failed,
           progress->skipped);
    return progress->failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
