/* watch_test CACHE: the NaN watch takes every module of the SPIR-V corpus, leaves it valid, and
 * gives it the same words when it comes again. A seeded sample also gets the group `safe`. */
#include "mend/mend.h"
#include "mend/watch/watch.h"
#include "tests/corpus/modules.h"
#include "tests/support/judge.h"
#include "tests/support/support.h"

#include <stdio.h>
#include <stdlib.h>

enum { SEED = 9, CURED_SHARE = 16, SHOWN_FAILURES = 5 };

struct tally {
    unsigned taken, watched, failed;
    size_t size_before, size_after; /* of the watched */
};

static const char *check_module(struct arena *arena, const struct plan *plan, struct watch *watch,
                                const struct entry *entry, struct tally *tally)
{
    struct mend_input input = {entry->code, .watch = watch};
    struct mend_result result = mend_shader(plan, &input, arena);
    bool is_watched = false;

    MEND_FOR_EACH_EVENT(event, &result) {
        if (event->kind == MEND_WATCH_FAILED)
            return event->reason;
        is_watched |= event->kind == MEND_WATCHED;
    }
    if (!is_watched)
        return result.why;
    tally->watched++;
    tally->size_before += entry->code.size;
    tally->size_after += result.code.size;
    if (!code_equal(mend_shader(plan, &input, arena).code, result.code))
        return "it got other words the second time";
    return judge_validate(arena, entry->environment, entry->flags, result.code);
}

static bool check_share(const struct corpus *corpus, const char *passes, unsigned share)
{
    struct watch *watch =
        watch_create((struct watch_target){.address = 0x7f0012345600, .stages = UINT32_MAX});
    struct database database = {0};
    struct tally tally = {0};
    struct settings settings;
    struct failure why;

    settings_init(&settings);
    if (passes && !settings_set(&settings, SETTING_PASSES, passes, &why))
        test_fail("%s", why.message);
    struct plan *plan = plan_make(&database, &settings, NULL, NULL);

    for (unsigned i = 0; i < corpus->count; i++) {
        struct arena arena = {0};

        if (hash_mix(SEED, i) % share)
            continue;
        tally.taken++;
        const char *complaint = check_module(&arena, plan, watch, &corpus->entries[i], &tally);
        if (complaint && tally.failed++ < SHOWN_FAILURES)
            printf("FAIL %s: %s\n", corpus->entries[i].path, complaint);
        arena_free(&arena);
    }
    printf("with %s: %u of %u modules pass; %u are watched, and grow from %zu to %zu bytes\n",
           passes ? passes : "no pass", tally.taken - tally.failed, tally.taken, tally.watched,
           tally.size_before, tally.size_after);
    plan_free(plan);
    settings_free(&settings);
    watch_destroy(watch);
    return tally.watched && !tally.failed;
}

int main(int argc, char **argv)
{
    static struct corpus corpus;

    if (argc != 2)
        test_fail("usage: watch_test CACHE");
    corpus_load(&corpus, argv[1]);

    bool good = check_share(&corpus, NULL, 1);
    good &= check_share(&corpus, "safe", CURED_SHARE);
    arena_free(&corpus.arena);
    return good ? EXIT_SUCCESS : EXIT_FAILURE;
}
