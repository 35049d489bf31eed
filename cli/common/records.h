/* The last few runs under the layer, as their records tell of them. */
#ifndef CLI_COMMON_RECORDS_H
#define CLI_COMMON_RECORDS_H

#include "base/json.h"
#include "logging/record.h"

/* As it stood when it was read. */
struct recorded_run {
    const char *path; /* the same throughout a run, and later in byte order for a later run */
    const struct record_head *head; /* the start time and the counts */
    const struct json *description; /* see cli/common/run_identity.h */
    bool is_live;
    bool has_ended;      /* cleanly. Otherwise it still runs, or has left its instance alive. */
    bool counts_shaders; /* false if the plan was empty, so that the layer saw none */
};

struct recorded_runs {
    struct recorded_run *items; /* newest first */
    size_t count;
};

/* The state folder of the user, or of this Flatpak application. NULL for a user without a home. */
const char *records_state_folder(struct arena *arena, const char *flatpak);

/* It passes over what cannot be read, is damaged or is from another version. */
struct recorded_runs records_read(struct arena *arena, const char *state_folder);

#endif
