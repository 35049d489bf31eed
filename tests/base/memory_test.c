#include "base/map.h"
#include "base/text.h"
#include "base/vector.h"
#include "tests/unit.h"

static void run(void (*work)(struct job *, void *))
{
    struct job job = {0};

    assert_true(job_run(&job, work, NULL));
    job_free(&job);
}

TEST(pieces_are_aligned_and_apart)
{
    struct arena arena = {0};
    unsigned char *pieces[200];

    for (size_t i = 0; i < COUNT_OF(pieces); i++) {
        pieces[i] = arena_allocate(&arena, i * i);
        assert_non_null(pieces[i]);
        assert_int_equal((uintptr_t)pieces[i] % ARENA_ALIGNMENT, 0);
        memset(pieces[i], (int)i, i * i);
    }
    for (size_t i = 1; i < COUNT_OF(pieces); i++) {
        assert_int_equal(pieces[i][0], i);
        assert_int_equal(pieces[i][i * i - 1], i);
    }
    arena_free(&arena);
}

static void allocate_without_end(struct job *job, void *data)
{
    for (size_t *count = data;; ++*count)
        job_allocate(job, 1, 1000);
}

TEST(the_cap_ends_a_job)
{
    struct job job = {.arena.cap = 1 << 20};
    size_t count = 0;

    assert_false(job_run(&job, allocate_without_end, &count));
    assert_int_equal(job.failure.kind, FAILURE_MEMORY);
    assert_in_range(count, 700, (1 << 20) / 1000);
    job_free(&job);
}

static void fill_vector_and_map(struct job *job, void *data)
{
    VECTOR(uint64_t) keys = {0};
    struct map map = {0};

    (void)data;
    for (uint64_t i = 0; i < 10000; i++) {
        VECTOR_PUSH(job, &keys, i << (i % 2 * 32));
        map_at(job, &map, keys.items[i])->number = (uintptr_t)i + 1;
    }
    uintptr_t expected = 0;
    VECTOR_FOR_EACH(uint64_t, key, &keys)
        assert_int_equal(map_get(&map, *key).number, ++expected);
    assert_int_equal(expected, 10000);
    assert_null(map_get(&map, 3).pointer);
}

TEST(vectors_and_maps_keep_what_they_are_given)
{
    run(fill_vector_and_map);
}

static bool same_string(const void *value, const void *key)
{
    return !strcmp(value, key);
}

static void intern_with_one_hash(struct job *job, void *data)
{
    struct map map = {0};

    (void)data;
    for (int i = 0; i < 200; i++) {
        char *name = job_format(job, "name %d", i % 100);
        union map_value *value = map_intern(job, &map, 7, same_string, name);
        if (i < 100) {
            assert_null(value->pointer);
            value->pointer = name;
        }
        assert_string_equal(value->pointer, name);
    }
}

TEST(interning_tells_equal_hashes_apart)
{
    run(intern_with_one_hash);
}

TEST(text_stops_growing_when_memory_runs_out)
{
    struct arena arena = {.cap = 64 << 10};
    struct text text = {.arena = &arena};

    text_format(&text, "%s-%d", "a", 1);
    assert_string_equal(text_string(&text), "a-1");
    text_format(&text, "%100000s", "");
    text_append(&text, "b", 1);
    assert_true(text.failed);
    assert_string_equal(text_string(&text), "a-1");
    arena_free(&arena);
}

static void exhaust_scratch(struct job *job, void *data)
{
    allocate_without_end(job_scratch(job), data);
}

TEST(scratch_memory_fails_its_job_and_is_freed_apart)
{
    struct job job = {.arena.cap = 1 << 20};
    size_t first = 0, second = 0;

    assert_false(job_run(&job, exhaust_scratch, &first));
    assert_int_equal(job.failure.kind, FAILURE_MEMORY);
    assert_in_range(first, 200, 262); /* a quarter of the cap */
    job_free_scratch(&job);
    assert_false(job_run(&job, exhaust_scratch, &second));
    assert_int_equal(second, first);
    job_free(&job);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pieces_are_aligned_and_apart),
        cmocka_unit_test(the_cap_ends_a_job),
        cmocka_unit_test(scratch_memory_fails_its_job_and_is_freed_apart),
        cmocka_unit_test(vectors_and_maps_keep_what_they_are_given),
        cmocka_unit_test(interning_tells_equal_hashes_apart),
        cmocka_unit_test(text_stops_growing_when_memory_runs_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
