/* Small sources and what the front end must make of them.
 *
 *     wgsl_verdicts FILE...
 *
 * A case is a heading and the indented lines below it. The heading is "accept: WHY", or "reject: ",
 * "warn: " or "pipeline-reject: " and a part of the message. "given:" starts lines that stand
 * before each later case's. Every entry point is checked as a pipeline, with the overrides'
 * defaults. */
#include "tests/support/support.h"
#include "tests/wgsl/support/checked.h"

#include <stdio.h>
#include <stdlib.h>

static bool passes(const char *path, const char *expected, const char *words, const char *source)
{
    struct checked checked;

    check_source(&checked, &(struct wgsl_source){"case.wgsl", source, strlen(source)},
                 &(struct wgsl_pipeline){0});
    const char *messages = text_string(&checked.diagnostics.text);
    bool is_right = has_outcome(&checked, expected) &&
                    (strcmp(expected, "accept") ? strstr(messages, words) != NULL : !*messages);

    if (!is_right)
        printf("%s: expected %s: %s\n%s\n%s\n", path, expected, words, source, messages);
    job_free(&checked.job);
    return is_right;
}

static const char *next_line(const char *at)
{
    at += strcspn(at, "\n");
    return *at ? at + 1 : at;
}

static unsigned run_file(const char *path, unsigned *count)
{
    struct arena arena = {0};
    const char *given = "";
    unsigned failures = 0;

    for (const char *at = test_read_file(&arena, path).bytes, *end; *at; at = end) {
        const char *body = end = next_line(at);

        while (*end == ' ' || *end == '\n')
            end = next_line(end);
        if (*at == '#')
            continue;
        int length = (int)strcspn(at, ":\n");
        const char *kind = test_format(&arena, "%.*s", length, at);
        const char *source = test_format(&arena, "%.*s", (int)(end - body), body);
        if (!strcmp(kind, "given")) {
            given = source;
            continue;
        }
        const char *words =
            test_format(&arena, "%.*s", (int)(body - at) - length - 3, at + length + 2);
        failures += !passes(path, kind, words, test_format(&arena, "%s%s", given, source));
        ++*count;
    }
    arena_free(&arena);
    return failures;
}

int main(int argc, char **argv)
{
    unsigned count = 0, failures = 0;

    for (int i = 1; i < argc; i++)
        failures += run_file(argv[i], &count);
    printf("%u of %u\n", count - failures, count);
    return failures || !count ? EXIT_FAILURE : EXIT_SUCCESS;
}
