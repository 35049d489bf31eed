/* scripts/stress also runs this under ThreadSanitizer. */
#include "tests/library/samples.h"
#include "tests/unit.h"

#include <pthread.h>

enum { THREADS = 8, ROUNDS = 20 };

struct worker {
    pthread_t thread;
    const struct shadermend_context *shared;
    const struct shadermend_result *compiled, *mended; /* from its last round */
    unsigned surprises;
};

/* Half of the rounds have a context of their own. */
static void *work(void *data)
{
    struct worker *worker = data;

    for (unsigned round = 0; round < ROUNDS; round++) {
        struct shadermend_context *own = NULL;

        if (round % 2)
            shadermend_result_free(shadermend_context_create(&sample_context, &own));
        const struct shadermend_context *context = round % 2 ? own : worker->shared;
        const struct shadermend_result *plain =
            shadermend_compile(NULL, sample_shader, &sample_options);
        const struct shadermend_result *compiled =
            shadermend_compile(context, sample_shader, &sample_options);
        const struct shadermend_result *mended =
            shadermend_mend(context, plain->words, plain->size);
        const struct shadermend_result *broken = shadermend_compile(context, sample_shader, NULL);

        worker->surprises += !compiled->succeeded || !mended->succeeded || broken->succeeded ||
                             (round && (!same_words(compiled, worker->compiled) ||
                                        !same_words(mended, worker->mended)));
        shadermend_result_free(plain);
        shadermend_result_free(broken);
        shadermend_result_free(worker->compiled);
        shadermend_result_free(worker->mended);
        shadermend_context_free(own);
        worker->compiled = compiled;
        worker->mended = mended;
    }
    return NULL;
}

/* The threads come first, so that they would meet in anything that is set up on first use. */
TEST(eight_threads_get_what_one_gets)
{
    struct worker workers[THREADS] = {0};
    struct shadermend_context *context;

    shadermend_result_free(shadermend_context_create(&sample_context, &context));
    assert_non_null(context);
    for (struct worker *each = workers; each < workers + THREADS; each++) {
        each->shared = context;
        assert_int_equal(pthread_create(&each->thread, NULL, work, each), 0);
    }
    for (struct worker *each = workers; each < workers + THREADS; each++)
        assert_int_equal(pthread_join(each->thread, NULL), 0);

    const struct shadermend_result *alone =
        shadermend_compile(context, sample_shader, &sample_options);
    for (struct worker *each = workers; each < workers + THREADS; each++) {
        assert_int_equal(each->surprises, 0);
        assert_true(same_words(each->compiled, alone));
        shadermend_result_free(each->compiled);
        shadermend_result_free(each->mended);
    }
    shadermend_result_free(alone);
    shadermend_context_free(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(eight_threads_get_what_one_gets)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
