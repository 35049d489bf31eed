/* Looking at the files, and making a new plan when they have changed. */
#include "layer/live/state.h"

#include "base/os.h"
#include "config/plan/stamp.h"

#include <stdlib.h>

/* A look at thousands of files is made more rarely, so that it costs at most a fiftieth of the
 * time. */
enum { LEAST_PAUSE = 200, GREATEST_PAUSE = 800, PAUSE_PER_MILLISECOND = 50 };

struct live_plan *live_plan_acquire(struct live *live)
{
    os_lock_acquire(&live->lock);
    struct live_plan *plan = live->plan;
    plan->references++;
    os_lock_release(&live->lock);
    return plan;
}

void live_plan_release(struct live_plan *plan)
{
    if (!plan || --plan->references)
        return;
    device_plan_free(&plan->own_plan);
    database_free(&plan->own_database);
    free(plan);
}

const struct device_plan *live_device_plan(const struct live_plan *plan)
{
    return plan->device_plan;
}

static const struct settings *settings_of(const struct live *live)
{
    return &live->device->instance->settings;
}

/* --- Broken rules --- */

/* Whatever its line, which an edit further up moves. */
static bool is_among(const problem_list *problems, const struct problem *problem)
{
    VECTOR_FOR_EACH(const struct problem, other, problems) {
        if (!strcmp(other->place.file, problem->place.file) &&
            !strcmp(other->message, problem->message))
            return true;
    }
    return false;
}

static bool is_news(const struct live *live, const struct problem *problem)
{
    uint64_t message = hash_bytes(problem->message, strlen(problem->message));

    return logger_is_news(live->plan->device_plan->logger,
                          hash_mix(message, os_file_stamp(problem->place.file)));
}

/* What was broken when the program started holds nothing up. One file gives one warning. */
static bool is_newly_broken(const struct live *live, const struct database *database)
{
    const char *last_file = NULL;

    VECTOR_FOR_EACH(const struct problem, problem, &database->problems) {
        if (problem->place.file == last_file || is_among(&live->plan->database->problems, problem))
            continue;
        last_file = problem->place.file;
        log_write(&settings_of(live)->log, is_news(live, problem) ? LOG_WARN : LOG_INFO,
                  "%s: %.*s; the program keeps the last good plan",
                  place_text(problem->place).string, (int)problem->cause_length, problem->message);
    }
    if (last_file)
        logger_count_for_plan(live->plan->device_plan->logger, RECORD_BROKEN_RULES);
    return last_file;
}

static void log_new_warnings(const struct live *live, const struct database *database)
{
    VECTOR_FOR_EACH(const struct problem, warning, &database->warnings) {
        if (!is_among(&live->plan->database->warnings, warning) && is_news(live, warning))
            log_write(&settings_of(live)->log, LOG_WARN, "%s: %s",
                      place_text(warning->place).string, warning->message);
    }
}

/* --- The next plan --- */

/* NULL if the program is to keep the plan that it has. */
static struct live_plan *make_plan(struct live *live)
{
    struct live_plan *next = calloc(1, sizeof *next);
    bool is_loaded = next && database_reload(&next->own_database, settings_of(live));
    bool is_broken = is_loaded && is_newly_broken(live, &next->own_database);

    database_free(&live->refused);
    if (next) {
        next->references = 1;
        next->device_plan = &next->own_plan;
        next->database = &next->own_database;
    }
    if (is_broken) {
        live->refused = next->own_database;
        next->own_database = (struct database){0};
    } else if (is_loaded && device_plan_make_next(&next->own_plan, live->plan->device_plan,
                                                  next->database, &live->able)) {
        return next;
    } else {
        log_write(&settings_of(live)->log, LOG_ERROR,
                  "no memory for a new plan; the program keeps the last good one");
    }
    live_plan_release(next);
    return NULL;
}

static void adopt(struct live *live, struct live_plan *next)
{
    struct live_plan *earlier = live->plan;
    unsigned generation = next->own_plan.generation = live->generation + 1;

    log_new_warnings(live, next->database);
    logger_continue_record(next->device_plan->logger, earlier->device_plan->logger);
    log_write(&settings_of(live)->log, LOG_INFO, "the files have changed; plan %u is in force",
              generation + 1);
    os_lock_acquire(&live->lock);
    live->plan = next;
    live->generation = generation;
    os_lock_release(&live->lock);
    live_plan_release(earlier);
}

static uint64_t stamp_of(const struct live *live, const struct live_plan *plan)
{
    return plan_stamp(plan->device_plan->plan, &live->refused);
}

static bool plans_agree(const struct live_plan *a, const struct live_plan *b)
{
    return !memcmp(&a->device_plan->plan->fingerprint, &b->device_plan->plan->fingerprint,
                   sizeof(struct digest));
}

/* The first plan may be older than the device, so the first look makes another to compare. */
static void reload(struct live *live, bool is_first_look)
{
    uint64_t before = plan_stamp(live->plan->device_plan->plan, NULL);
    struct os_float_mode callers_mode;

    /* cJSON reads numbers as doubles, and the program may have unmasked traps. */
    os_float_mode_reset(&callers_mode);
    struct live_plan *next = make_plan(live);
    os_float_mode_restore(&callers_mode);

    /* The new plan may name other files. If one was written meanwhile, the next look reloads. */
    live->stamp = stamp_of(live, next ? next : live->plan);
    if (plan_stamp(live->plan->device_plan->plan, NULL) != before)
        live->stamp = 0;

    if (next && !(is_first_look && plans_agree(next, live->plan)))
        adopt(live, next);
    else
        live_plan_release(next);
}

static bool is_time_to_look(const struct live *live, unsigned now)
{
    return now - live->last_look >= live->pause;
}

void live_poll(struct live *live)
{
    unsigned now = (unsigned)os_milliseconds();

    if (!is_time_to_look(live, now) || atomic_exchange(&live->is_looking, true))
        return;
    bool has_changed = stamp_of(live, live->plan) != live->stamp;
    unsigned taken = (unsigned)os_milliseconds() - now;

    live->last_look = now;
    live->pause = MIN(MAX(taken * PAUSE_PER_MILLISECOND, LEAST_PAUSE), GREATEST_PAUSE);
    if (has_changed)
        reload(live, false);
    live->is_looking = false;
    messengers_deliver(live->device->messengers, live->device->handle);
}

bool reload_start(struct live *live)
{
    live->plan = calloc(1, sizeof *live->plan);
    if (!live->plan)
        return false;
    live->plan->references = 1;
    live->plan->device_plan = live->device->device_plan;
    live->plan->database = &live->device->instance->database;
    reload(live, true);
    return true;
}

void reload_stop(struct live *live)
{
    live_plan_release(live->plan);
    database_free(&live->refused);
}
