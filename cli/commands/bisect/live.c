/* Under a new plan, a live program dumps each shader again when it first binds it. So the index
 * shows when it has taken a step, and stops growing once it has drawn the scene. */
#include "cli/commands/bisect/bisect.h"
#include "cli/common/records.h"

/* In milliseconds. The layer looks at the rules five times a second. */
enum { POLL = 50, FIRST_LINE = 3000, QUIET = 300, LONGEST = 10000, TWO_LOOKS = 450 };

/* One that was killed looks as if it still ran. */
static bool live_program_may_run(struct arena *arena)
{
    struct recorded_runs runs = records_read(arena, records_state_folder(arena, NULL));

    for (size_t i = 0; i < runs.count; i++) {
        if (runs.items[i].is_live && !runs.items[i].has_ended)
            return true;
    }
    return false;
}

/* Without the session nothing is dumped, so there is no sign to wait for. */
void live_await_end(struct arena *arena)
{
    if (live_program_may_run(arena))
        os_sleep(TWO_LOOKS);
}

enum uptake live_await_step(const struct bisect *bisect, const char *state)
{
    if (!live_program_may_run(bisect->arena))
        return UPTAKE_NOT_LIVE;

    uint64_t start = os_milliseconds(), grown = start;
    for (size_t count = 0;; os_sleep(POLL)) {
        struct arena scratch = {0};
        struct fresh_index fresh = indexes_read_fresh(bisect, state, &scratch);
        uint64_t now = os_milliseconds();

        arena_free(&scratch);
        if (fresh.awaits_launch && !fresh.index.count)
            return UPTAKE_AWAITS_LAUNCH;
        grown = fresh.index.count > count ? now : grown;
        count = fresh.index.count;
        if (now - grown >= (count ? QUIET : FIRST_LINE) || now - start >= LONGEST)
            return count ? UPTAKE_TAKEN : UPTAKE_NOT_YET;
    }
}
