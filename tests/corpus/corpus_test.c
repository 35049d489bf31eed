/* corpus_test CACHE CHECK...: the IR and the passes over the SPIR-V corpus. CACHE is a folder for
 * the assembled text files. A CHECK is one of these:
 *
 *   round-trip   lift and emit give the same words
 *   first        the first passes leave valid modules and none of their work undone
 *   each         each pass alone leaves valid modules; those that take instructions get a sample
 *   PASS,...     these passes, or `safe`, leave valid modules, also when they run twice */
#include "tests/corpus/leftovers.h"
#include "tests/corpus/modules.h"
#include "tests/support/pass_check.h"
#include "tests/support/support.h"

#include <stdio.h>
#include <stdlib.h>

enum { SHOWN_FAILURES = 5 };

/* A pass on every instruction makes a module ten times as large, and the validator as slow. */
enum { SAMPLE_STEP = 16, LARGEST_SAMPLE = 32 << 10 };

struct check {
    const char *name;
    struct pass_list list;
    bool repeats, finds_leftovers, may_sample;
    unsigned changed, refused, failed;
};

/* Runs the passes on `*code` and replaces it. Returns the complaint, or NULL. */
static const char *run_once(struct arena *arena, struct check *check, const struct entry *entry,
                            struct code *code)
{
    struct pass_check result =
        pass_check(arena, &check->list, entry->environment, entry->flags, *code);

    check->refused += result.refused && code->words == entry->code.words;
    *code = result.code;
    return result.complaint;
}

static const char *check_module(struct arena *arena, struct check *check, const struct entry *entry)
{
    struct code code = entry->code;
    const char *complaint = run_once(arena, check, entry, &code), *pass;
    bool changed = code.words != entry->code.words;

    check->changed += changed;
    if (complaint)
        return complaint;
    if (check->finds_leftovers && (pass = find_leftover(code)))
        return test_format(arena, "%s left work undone", pass);
    if (check->finds_leftovers && changed && !find_leftover(entry->code))
        return "it changed, although it gave the passes no work";
    if (changed && check->repeats && (complaint = run_once(arena, check, entry, &code)))
        return test_format(arena, "the second time: %s", complaint);
    return NULL;
}

static bool takes_instructions(const struct pass_list *list)
{
    for (unsigned i = 0; i < pass_count; i++) {
        if (pass_set_has(&list->passes, i) && pass_takes_instructions(pass_registry[i]))
            return true;
    }
    return false;
}

/* Returns the number of modules that fail. */
static unsigned run_check(struct corpus *corpus, const char *passes, struct check check)
{
    const char *complaint = pass_list_add(&corpus->arena, &check.list, passes);

    if (complaint)
        test_fail("%s", complaint);
    bool samples = check.may_sample && takes_instructions(&check.list);
    unsigned count = 0;

    for (unsigned i = 0; i < corpus->count; i += samples ? SAMPLE_STEP : 1) {
        struct arena arena = {0};

        if (samples && corpus->entries[i].code.size > LARGEST_SAMPLE)
            continue;
        count++;
        complaint = check_module(&arena, &check, &corpus->entries[i]);
        if (complaint && check.failed++ < SHOWN_FAILURES)
            printf("FAIL %s: %s: %s\n", check.name, corpus->entries[i].path, complaint);
        arena_free(&arena);
    }
    printf("%s: %u of %u modules pass; %u changed, %u with a place left alone\n", check.name,
           count - check.failed, count, check.changed, check.refused);
    return check.failed;
}

static unsigned check_each(struct corpus *corpus)
{
    const char *variants[PASS_VARIANT_LIMIT];
    size_t count = pass_variants(&corpus->arena, variants);
    unsigned failed = 0;

    for (size_t i = 0; i < count; i++)
        failed += run_check(corpus, variants[i], (struct check){variants[i], .may_sample = true});
    return failed;
}

static unsigned check_named(struct corpus *corpus, const char *name)
{
    if (strcmp(name, "round-trip") == 0)
        return run_check(corpus, "", (struct check){name});
    if (strcmp(name, "first") == 0)
        return run_check(corpus, FIRST_PASSES,
                         (struct check){name, .repeats = true, .finds_leftovers = true});
    if (strcmp(name, "each") == 0)
        return check_each(corpus);
    return run_check(corpus, name, (struct check){name, .repeats = true});
}

int main(int argc, char **argv)
{
    static struct corpus corpus;
    unsigned failed = 0;

    if (argc < 3)
        test_fail("usage: corpus_test CACHE CHECK...");
    setvbuf(stdout, NULL, _IOLBF, 0);
    corpus_load(&corpus, argv[1]);
    for (int i = 2; i < argc; i++)
        failed += check_named(&corpus, argv[i]);
    arena_free(&corpus.arena);
    return failed || !corpus.count ? EXIT_FAILURE : EXIT_SUCCESS;
}
