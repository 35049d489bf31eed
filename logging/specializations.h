/* A dump's specializations.jsonl: the values that pipelines give to each shader's constants. */
#ifndef LOGGING_SPECIALIZATIONS_H
#define LOGGING_SPECIALIZATIONS_H

#include "base/map.h"
#include "base/os.h"
#include "mend/mend.h"

#define SPECIALIZATIONS_FILE "specializations.jsonl"

enum { SPECIALIZATIONS_FILE_LIMIT = 256 << 20 };

/* A game may make thousands of pipelines from one shader. */
enum { SPECIALIZATIONS_PER_ENTRY_POINT = 16 };

/* What a stage needs to know of its shader. All zeros where there is nothing to dump. */
struct dumped_constants {
    uint64_t hash;
    const uint32_t *ids; /* ascending */
    uint32_t count;
    bool takes_any_id; /* WGSL, whose ids are not listed */
};

struct logged_shader;
struct logger;

/* After log_result(). The ids are in the shader's arena. */
struct dumped_constants dumped_constants_of(struct logged_shader *shader,
                                            const struct mend_result *result);

/* Adds a line for the stage, unless the file has it or has enough for the entry point. It reorders
 * the values, which have ids and bytes. */
void log_specialization(struct logger *logger, struct arena *arena,
                        const struct dumped_constants *shader, const char *entry_point,
                        enum ir_stage stage, struct wgsl_override_value *values, uint32_t count);

/* What the file holds, by hashes of its lines. All zeros until the first line is added. */
struct known_specializations {
    struct os_lock lock;
    bool has_read_file;
    struct job job;
    struct map lines, counts; /* the second by a line's start, which names the entry point */
};

#endif
