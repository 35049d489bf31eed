#include "tests/wgsl/support/suite.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct group {
    struct group *next;
    const char *name;
    unsigned passed, total;
};

static const struct {
    const char *suite, *name, *cause;
} expectations[] = {
#include "tests/wgsl/expectations.inc"
};

struct suite {
    struct arena arena;
    const char *name;
    struct group *groups;
    bool was_run[COUNT_OF(expectations)];
    unsigned surprises;
};

/* Cuts the text at the first separator and moves past it. */
static char *take_field(char **text, char separator)
{
    char *field = *text, *end = strchr(field, separator);

    *text = end ? end + 1 : field + strlen(field);
    if (end)
        *end = '\0';
    return field;
}

struct suite *suite_open(const char *name)
{
    struct suite *suite = calloc(1, sizeof *suite);

    if (!suite)
        test_fail("out of memory");
    suite->name = name;
    return suite;
}

void suite_for_each_case(struct suite *suite, const char *filter,
                         void (*run)(struct suite *, const cJSON *, void *), void *data)
{
    struct arena *arena = &suite->arena;
    const char *path = test_corpus_path(arena, test_format(arena, "%s.jsonl", suite->name));

    for (char *text = test_read_file(arena, path).bytes; *text;) {
        cJSON *test = cJSON_Parse(take_field(&text, '\n'));
        const char *name = cJSON_GetStringValue(cJSON_GetObjectItem(test, "name"));

        if (!name)
            test_fail("%s: a line is not a case", path);
        if (!filter || strstr(name, filter))
            run(suite, test, data);
        cJSON_Delete(test);
    }
}

static struct group *group_of(struct suite *suite, const char *name)
{
    static const char *const prefixes[] = {"webgpu:", "shader,", "validation,", "execution,"};
    static const char builtins[] = "expression,call,builtin";

    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        if (!strncmp(name, prefixes[i], strlen(prefixes[i])))
            name += strlen(prefixes[i]);
    }
    size_t length =
        strncmp(name, builtins, strlen(builtins)) ? strcspn(name, ",:/") : strlen(builtins);

    struct group **place = &suite->groups;
    while (*place && (strncmp((*place)->name, name, length) != 0 || (*place)->name[length]))
        place = &(*place)->next;
    if (!*place) {
        struct group group = {.name = test_format(&suite->arena, "%.*s", (int)length, name)};
        *place = test_copy(&suite->arena, &group, sizeof group);
    }
    return *place;
}

void suite_record(struct suite *suite, const char *name, const char *failure)
{
    struct group *group = group_of(suite, name);
    const char *cause = NULL;

    group->total++;
    group->passed += !failure;
    for (size_t i = 0; i < COUNT_OF(expectations); i++) {
        if (!strcmp(expectations[i].suite, suite->name) && !strcmp(expectations[i].name, name)) {
            cause = expectations[i].cause;
            suite->was_run[i] = true;
        }
    }

    if (failure && !cause)
        printf("FAILED %s\n    %s\n", name, failure);
    else if (!failure && cause)
        printf("STALE %s\n    it passes, so remove it from the expectations\n", name);
    suite->surprises += !failure != !cause;
}

int suite_close(struct suite *suite, bool ran_all)
{
    unsigned passed = 0, total = 0;

    for (size_t i = 0; i < COUNT_OF(expectations) && ran_all; i++) {
        if (!suite->was_run[i] && !strcmp(expectations[i].suite, suite->name)) {
            printf("STALE %s\n    there is no such case\n", expectations[i].name);
            suite->surprises++;
        }
    }
    for (const struct group *group = suite->groups; group; group = group->next) {
        printf("%-28s %6u of %6u\n", group->name, group->passed, group->total);
        passed += group->passed;
        total += group->total;
    }
    printf("%-28s %6u of %6u, %u unexpected\n", suite->name, passed, total, suite->surprises);

    int status = suite->surprises || !total ? EXIT_FAILURE : EXIT_SUCCESS;
    arena_free(&suite->arena);
    free(suite);
    return status;
}
