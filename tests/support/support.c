#include "tests/support/support.h"

#include "base/text.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void print_reason(const char *outcome, const char *format, va_list arguments)
    PRINTF_LIKE(2, 0);

static void print_reason(const char *outcome, const char *format, va_list arguments)
{
    fflush(stdout);
    fprintf(stderr, "%s: ", outcome);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
}

void test_skip(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_reason("skipped", format, arguments);
    va_end(arguments);
    exit(TEST_SKIPPED);
}

void test_fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_reason("failed", format, arguments);
    va_end(arguments);
    exit(EXIT_FAILURE);
}

static bool variable_is(const char *name, const char *value)
{
    const char *actual = os_variable(name);
    return actual && strcmp(actual, value) == 0;
}

bool test_on_current_stack(void)
{
    return variable_is("SHADERMEND_TEST_STACK", "current");
}

const char *test_corpus_find(struct arena *arena, const char *name)
{
    const char *corpus = os_variable("SHADERMEND_TEST_CORPUS");
    const char *path = corpus ? test_format(arena, "%s/%s", corpus, name) : NULL;

    if (path && os_path_kind(path) != OS_PATH_MISSING)
        return path;
    if (variable_is("CI", "true"))
        test_fail("CI needs %s in SHADERMEND_TEST_CORPUS", name);
    return NULL;
}

const char *test_corpus_path(struct arena *arena, const char *name)
{
    const char *path = test_corpus_find(arena, name);

    if (!path)
        test_skip("%s is not in SHADERMEND_TEST_CORPUS", name);
    return path;
}

struct os_file test_read_file(struct arena *arena, const char *path)
{
    struct os_file file;
    os_error error = os_read_file(arena, path, ARENA_DEFAULT_CAP, &file);

    if (error)
        test_fail("%s: %s", path, os_error_text(error));
    return file;
}

void *test_copy(struct arena *arena, const void *bytes, size_t size)
{
    void *copy = arena_allocate(arena, size);

    if (!copy)
        test_fail("out of memory");
    return memcpy(copy, bytes, size);
}

char *test_format(struct arena *arena, const char *format, ...)
{
    struct text text = {.arena = arena};
    va_list arguments;

    va_start(arguments, format);
    text_vformat(&text, format, arguments);
    va_end(arguments);
    if (text.failed)
        test_fail("out of memory");
    return (char *)text_string(&text);
}
