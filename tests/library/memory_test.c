/* Fails each allocation of each call in turn: that one alone, and all from it on. */
#include "tests/library/samples.h"
#include "tests/unit.h"

#include <errno.h>
#include <stdio.h>

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's names */
void *__real_malloc(size_t size), *__wrap_malloc(size_t size);
void *__real_calloc(size_t count, size_t size), *__wrap_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size), *__wrap_realloc(void *block, size_t size);
void __real_free(void *block), __wrap_free(void *block);

static unsigned made, first_to_fail, last_to_fail; /* from 1 */
static int held;

static bool refuses(void)
{
    made++;
    if (made < first_to_fail || made > last_to_fail)
        return false;
    errno = ENOMEM;
    return true;
}

static void *counted(void *block)
{
    held += block != NULL;
    return block;
}

void *__wrap_malloc(size_t size)
{
    return refuses() ? NULL : counted(__real_malloc(size));
}

void *__wrap_calloc(size_t count, size_t size)
{
    return refuses() ? NULL : counted(__real_calloc(count, size));
}

void *__wrap_realloc(void *block, size_t size)
{
    return !block ? __wrap_malloc(size) : refuses() ? NULL : __real_realloc(block, size);
}

void __wrap_free(void *block)
{
    held -= block != NULL;
    __real_free(block);
}
/* NOLINTEND(bugprone-reserved-identifier) */

static struct shadermend_context *context;
static const struct shadermend_result *plain;

static bool blames_memory(const struct shadermend_result *result)
{
    for (const struct shadermend_diagnostic *each = result->diagnostics; each; each = each->next) {
        if (each->severity == SHADERMEND_ERROR && strstr(each->message, "out of memory"))
            return true;
    }
    return false;
}

static void fail_in_turn(const struct shadermend_result *(*call)(void), bool succeeds)
{
    made = last_to_fail = 0;
    const struct shadermend_result *usual = call();
    const unsigned count = made;
    const int held_before = held;

    assert_true(count > 1 && usual->succeeded == succeeds);
    for (unsigned i = 0; i < 2 * count; i++) {
        made = 0;
        first_to_fail = 1 + i / 2;
        last_to_fail = i % 2 ? UINT32_MAX : first_to_fail;
        const struct shadermend_result *result = call();
        last_to_fail = 0;

        if (blames_memory(result)) {
            assert_false(result->succeeded);
            assert_non_null(strstr(result->log, "out of memory"));
        } else {
            assert_string_equal(result->log, usual->log);
            assert_true(result->succeeded == usual->succeeded && same_words(result, usual));
            assert_true(!result->reflection == !usual->reflection);
        }
        shadermend_result_free(result);
        assert_int_equal(held, held_before);
    }
    print_message("%u allocations\n", count);
    shadermend_result_free(usual);
}

static const struct shadermend_result *create(void)
{
    struct shadermend_context *another;
    const struct shadermend_result *result = shadermend_context_create(&sample_context, &another);

    assert_true(result->succeeded == (another != NULL));
    shadermend_context_free(another);
    return result;
}

static const struct shadermend_result *compile(void)
{
    return shadermend_compile(context, sample_shader, &sample_options);
}

static const struct shadermend_result *compile_with_an_error(void)
{
    return shadermend_compile(NULL, sample_shader, NULL);
}

/* Its tree, module, reflection and warnings each outgrow several blocks. */
static const struct shadermend_result *compile_much(void)
{
    static const char part[] = "struct S%u { x: f32 }\n"
                               "@group(1) @binding(%u) var<storage, read_write> s%u: S%u;\n"
                               "@diagnostic(off, none) @compute @workgroup_size(1)\n"
                               "fn main%u() { s%u.x = abs(sqrt(s%u.x)); }\n";
    static char text[64 << 10];
    int length = snprintf(text, sizeof text, "%s", sample_shader.text);

    for (unsigned i = 0; i < 200; i++)
        length += snprintf(text + length, sizeof text - (size_t)length, part, i, i, i, i, i, i, i);
    return shadermend_compile(context, (struct shadermend_text){NULL, text}, &sample_options);
}

static const struct shadermend_result *mend(void)
{
    return shadermend_mend(context, plain->words, plain->size);
}

TEST(making_a_context)
{
    fail_in_turn(create, true);
}

TEST(compiling)
{
    fail_in_turn(compile, true);
    fail_in_turn(compile_with_an_error, false);
    fail_in_turn(compile_much, true);
}

TEST(mending)
{
    fail_in_turn(mend, true);
}

static int set_up(void **state __attribute__((unused)))
{
    shadermend_result_free(shadermend_context_create(&sample_context, &context));
    plain = shadermend_compile(NULL, sample_shader, &sample_options);
    return !context || !plain->succeeded;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(making_a_context),
        cmocka_unit_test(compiling),
        cmocka_unit_test(mending),
    };
    int failures = cmocka_run_group_tests(tests, set_up, NULL);

    shadermend_result_free(plain);
    shadermend_context_free(context);
    return failures || held;
}
