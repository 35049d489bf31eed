/* The folder that holds the records of the last few runs. Each file is named by a number, which
 * rises. Processes share the folder without a lock. */
#ifndef LOGGING_RECORD_FOLDER_H
#define LOGGING_RECORD_FOLDER_H

#include "base/os.h"
#include "base/text.h"
#include "logging/record.h"

/* Under the user's state folder: the folder, and a link to its newest record. */
#define RECORD_FOLDER "shadermend/runs"
#define RECORD_PATH "shadermend/last-run"

/* A run that started this long before another is not taken for part of the same launch. */
enum { RECORD_RECENT_SECONDS = 12 * 60 * 60 };

/* Writes and maps a further record, and removes old ones. `*path` is in the arena of `file`. */
os_error record_folder_add(const char *state_folder, const struct text *file, const char **path,
                           void **mapping);

/* Puts another file in a record's place, so that a reader finds the one or the other. */
os_error record_folder_replace(const char *path, const struct text *file, void **mapping);

/* The paths of the records, oldest first. */
os_error record_folder_list(struct arena *arena, const char *state_folder,
                            struct os_listing *paths);

/* A copy of the whole file. NULL if it is gone, damaged or from another version. */
const struct record_head *record_folder_read(struct arena *arena, const char *path);

#endif
