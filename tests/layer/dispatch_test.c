#include "layer/dispatch.h"
#include "tests/unit.h"

#include <pthread.h>

enum { THREADS = 16, HANDLES = 20, ROUNDS = 50 };

/* Together the threads hold more handles than one block does. */
static void *come_and_go(void *data)
{
    unsigned *mistakes = data;
    struct handle {
        const void *table;
    } handles[HANDLES];

    for (unsigned round = 0; round < ROUNDS; round++) {
        for (size_t i = 0; i < HANDLES; i++) {
            handles[i].table = &handles[i];
            *mistakes += !dispatch_add(&handles[i], &handles[i]);
        }
        for (size_t i = 0; i < HANDLES; i++) {
            struct handle sibling = handles[i];

            *mistakes += dispatch_find(&sibling) != &handles[i];
            dispatch_remove(&handles[i]);
        }
    }
    return NULL;
}

TEST(handles_are_found_while_others_come_and_go)
{
    pthread_t threads[THREADS];
    unsigned mistakes[THREADS] = {0};

    for (size_t i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, come_and_go, &mistakes[i]), 0);
    for (size_t i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        assert_int_equal(mistakes[i], 0);
    }
}

TEST(there_is_no_limit_and_a_removed_handle_is_gone)
{
    const void *handles[1000];

    for (size_t i = 0; i < 1000; i++) {
        handles[i] = &handles[i];
        assert_true(dispatch_add(&handles[i], &handles[i]));
    }
    for (size_t i = 0; i < 1000; i++) {
        assert_ptr_equal(dispatch_find(&handles[i]), &handles[i]);
        dispatch_remove(&handles[i]);
        assert_null(dispatch_find(&handles[i]));
    }
    assert_null(dispatch_find(NULL));
}

TEST(a_new_handle_outranks_a_leaked_one)
{
    int table, old_state, new_state;
    const void *leaked = &table, *fresh = &table;

    assert_true(dispatch_add(&leaked, &old_state));
    assert_true(dispatch_add(&fresh, &new_state));
    assert_ptr_equal(dispatch_find(&fresh), &new_state);
    dispatch_remove(&fresh);
    assert_null(dispatch_find(&fresh));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(handles_are_found_while_others_come_and_go),
        cmocka_unit_test(there_is_no_limit_and_a_removed_handle_is_gone),
        cmocka_unit_test(a_new_handle_outranks_a_leaked_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
