/* Shaders as GLSL: to read, to edit, and to make the round trip.
 *
 * Results go into `arena`; on false or NULL, `why` says why. All are safe on any thread, and none
 * may be called inside a job. */
#ifndef MEND_GLSL_GLSL_H
#define MEND_GLSL_GLSL_H

#include "base/job.h"
#include "base/os.h"
#include "ir/raw.h"
#include "mend/glsl_tools.h"

struct glsl_work {
    const struct glsl_tools *glsl; /* NULL where the companion is missing, which is a failure */
    struct arena *arena;
    struct failure *why;

    struct code original;
    const struct ir_raw_entry *entry; /* of the original; NULL if it should have only one */
};

/* The original's text. */
const char *glsl_write(const struct glsl_work *work);

/* Compiles a file, as people save it, to stand in for the original. It gets the original's stage,
 * entry point's name, version and capabilities, and what else of it GLSL cannot say. */
bool glsl_read(const struct glsl_work *work, struct os_file file, struct code *result);

/* Both in turn. It fails unless the result has the original's interface. A module that has
 * made the trip stays as it is. */
bool glsl_round_trip(const struct glsl_work *work, struct code *result);

/* Whether a file compiles for any stage. It needs no original. */
bool glsl_check(const struct glsl_work *work, struct os_file file);

#endif
