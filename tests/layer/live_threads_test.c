/* live_threads_test [ROUNDS]
 *
 * Threads create, bind and destroy pipelines while the rules change, under the validation layer.
 * scripts/stress runs this under the sanitizers. */
#include "tests/layer/reloading.h"

#include <pthread.h>
#include <stdlib.h>

enum { THREADS = 4, ADDEND_STEP = 10, ADDENDS = 5 };

static unsigned round_count = 6;
static pthread_mutex_t queue_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_barrier_t all_threads;

/* Every thread binds these, besides its own. */
static struct runner_pipeline shared_compute, shared_graphics;

struct worker {
    pthread_t thread;
    unsigned index;
    struct runner runner;
    unsigned changed, wrong;
};

static struct runner_draw negating_draw(struct runner_image *target, const float *pushed)
{
    return (struct runner_draw){
        {{negate_vert.words, negate_vert.size, .stage = VK_SHADER_STAGE_VERTEX_BIT},
         {negate_frag.words, negate_frag.size, .stage = VK_SHADER_STAGE_FRAGMENT_BIT}},
        {.push_constants = pushed, .push_constant_size = sizeof *pushed},
        {target},
        .create = runner_create_from_libraries,
    };
}

/* `as_given` without a rule, and `base` plus some rule's addend with one. */
static void judge(struct worker *worker, float value, int as_given, int base)
{
    int addend = (int)value - base;

    worker->changed += (int)value != as_given;
    worker->wrong += (int)value != as_given && (addend < ADDEND_STEP || addend % ADDEND_STEP != 0);
}

static void save_next_rule(unsigned step)
{
    if (step % ADDENDS)
        save_adding_rule("fragment\", \"compute", step % ADDENDS * ADDEND_STEP);
    else
        save_rules("");
}

static void run_round(struct worker *worker, unsigned round)
{
    struct runner *own = &worker->runner;
    float values[2] = {1, 1}, texels[2] = {0}, pushed = 3;
    struct runner_binding bindings[2];
    struct runner_image targets[2];

    runner_begin(own);
    for (size_t i = 0; i < 2; i++) {
        bindings[i] = (struct runner_binding){.bytes = &values[i], .size = sizeof *values};
        targets[i] = (struct runner_image){VK_FORMAT_R32_SFLOAT, 1, 1, .texels = &texels[i],
                                           .texel_size = sizeof *texels};
        struct runner_dispatch dispatch = {{negate_comp.words, negate_comp.size},
                                           {&bindings[i], 1}};
        struct runner_draw draw = negating_draw(&targets[i], &pushed);
        struct runner_pipeline compute =
            i ? shared_compute : runner_create_compute_pipeline(own, &dispatch);
        struct runner_pipeline graphics =
            i ? shared_graphics : runner_create_graphics_pipeline(own, &draw);

        if (i == worker->index % 2) {
            pthread_mutex_lock(&queue_lock);
            save_next_rule(round * THREADS + worker->index);
            vkQueueSubmit(own->queue, 0, NULL, VK_NULL_HANDLE);
            pthread_mutex_unlock(&queue_lock);
        }
        runner_record_dispatch(own, &dispatch, &compute);
        runner_record_draw(own, &draw, &graphics);
    }
    pthread_mutex_lock(&queue_lock);
    worker->wrong += !runner_finish(own);
    pthread_mutex_unlock(&queue_lock);
    runner_release(own);

    for (size_t i = 0; i < 2; i++) {
        judge(worker, values[i], -1, 1);
        judge(worker, texels[i], 2, -2);
    }
}

static void *work(void *data)
{
    pthread_barrier_wait(&all_threads);
    for (unsigned round = 0; round < round_count; round++)
        run_round(data, round);
    return NULL;
}

TEST(threads_create_bind_and_destroy_while_the_rules_change)
{
    static struct one_feature libraries = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_GRAPHICS_PIPELINE_LIBRARY_FEATURES_EXT, .value = VK_TRUE};
    static struct worker workers[THREADS];
    struct runner_draw draw =
        negating_draw(&(struct runner_image){VK_FORMAT_R32_SFLOAT, 1, 1}, &(float){0});

    assert_true(runner_open(
        &runner, &(struct runner_options){
                     .layers = {TEST_VALIDATION_LAYER},
                     .device_extensions = {VK_KHR_PIPELINE_LIBRARY_EXTENSION_NAME,
                                           VK_EXT_GRAPHICS_PIPELINE_LIBRARY_EXTENSION_NAME},
                     .device_next = &libraries}));
    for (unsigned i = 0; i < THREADS; i++)
        workers[i] = (struct worker){.index = i, .runner = runner};
    shared_graphics = runner_create_graphics_pipeline(&runner, &draw);
    shared_compute = make_negating_pipeline(&runner);

    pthread_barrier_init(&all_threads, NULL, THREADS);
    for (size_t i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&workers[i].thread, NULL, work, &workers[i]), 0);
    for (size_t i = 0; i < THREADS; i++) {
        pthread_join(workers[i].thread, NULL);
        free(workers[i].runner.objects);
    }
    pthread_barrier_destroy(&all_threads);

    for (size_t i = 0; i < THREADS; i++) {
        assert_int_equal(workers[i].wrong, 0);
        assert_true(workers[i].changed > 0);
    }
    assert_string_equal(log_text(), "");
}

int main(int count, char **arguments)
{
    const struct CMUnitTest tests[] = {
        LIVE_TEST(threads_create_bind_and_destroy_while_the_rules_change),
    };

    if (count > 1)
        round_count = (unsigned)strtoul(arguments[1], NULL, 10);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
