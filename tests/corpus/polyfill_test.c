/* polyfill_test CACHE SHARE: polyfills of common instructions leave the modules of the SPIR-V
 * corpus valid, and a second application changes nothing. It takes a seeded sample of one in SHARE.
 */
#include "config/plan/plan.h"
#include "mend/mend.h"
#include "tests/corpus/modules.h"
#include "tests/support/judge.h"
#include "tests/support/support.h"

#include <stdio.h>
#include <stdlib.h>

enum { SEED = 4, SHOWN_FAILURES = 5 };

static const char *check_module(struct arena *arena, const struct plan *plan,
                                const struct entry *entry, unsigned *changed)
{
    struct mend_input input = {entry->code};
    struct mend_result once = mend_shader(plan, &input, arena);

    if (once.incomplete)
        return once.why ? once.why : "a polyfill failed";
    if (once.status == MEND_UNCHANGED)
        return NULL;
    ++*changed;
    input.code = once.code;
    if (mend_shader(plan, &input, arena).status != MEND_UNCHANGED)
        return "it changed again the second time";
    return judge_validate(arena, entry->environment, entry->flags, once.code);
}

static bool check_sample(const struct corpus *corpus, const struct plan *plan, unsigned share)
{
    unsigned taken = 0, changed = 0, failed = 0;

    for (unsigned i = 0; i < corpus->count; i++) {
        struct arena arena = {0};

        if (hash_mix(SEED, i) % share)
            continue;
        taken++;
        const char *complaint = check_module(&arena, plan, &corpus->entries[i], &changed);
        if (complaint && failed++ < SHOWN_FAILURES)
            printf("FAIL %s: %s\n", corpus->entries[i].path, complaint);
        arena_free(&arena);
    }
    printf("polyfills: %u of %u modules pass; %u changed\n", taken - failed, taken, changed);
    return changed && !failed;
}

int main(int argc, char **argv)
{
    static struct corpus corpus;
    struct database database = {0};
    struct settings settings;
    unsigned share = argc == 3 ? (unsigned)strtoul(argv[2], NULL, 10) : 0;

    if (!share)
        test_fail("usage: polyfill_test CACHE SHARE");
    corpus_load(&corpus, argv[1]);
    settings_init(&settings);
    if (!database_add_path(&database, POLYFILL_RULES) || database.problems.count)
        test_fail("cannot load %s", POLYFILL_RULES);

    struct plan *plan = plan_make(&database, &settings, NULL, NULL);
    bool good = check_sample(&corpus, plan, share);

    plan_free(plan);
    database_free(&database);
    settings_free(&settings);
    arena_free(&corpus.arena);
    return good ? EXIT_SUCCESS : EXIT_FAILURE;
}
