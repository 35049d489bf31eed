/* Opening the libraries that hold SPIRV-Tools, and SPIRV-Cross with glslang. They are large, and no
 * ordinary run needs them. Once opened they stay in the process, so opening them again is cheap. */
#ifndef MEND_COMPANION_H
#define MEND_COMPANION_H

#include "config/plan/plan.h"
#include "mend/glsl_tools.h"

enum companion_kind { COMPANION_SPIRV_TOOLS, COMPANION_GLSL, COMPANION_COUNT };

extern const struct companion_file {
    const char *title;
    const char *name; /* of the file, which lies beside the layer */
    const char *symbol;
} companion_files[COMPANION_COUNT];

struct companion {
    /* Each is NULL unless it is wanted and to be had. */
    const struct spirv_tools *tools;
    const struct glsl_tools *glsl;

    struct companion_library {
        const char *wanted_for; /* what the shaders would go without; NULL if the plan has no use */
        bool is_needed;         /* it was asked for, and is not just a check of ours */
        struct failure failure; /* why it is not to be had */
        void *handle;
    } libraries[COMPANION_COUNT];
};

/* Both are safe on any thread. All zeros may be closed too. */
void companion_open(struct companion *companion, const struct plan *plan);
void companion_close(struct companion *companion);

/* For a program that links what it has of them, which may be NULL. Nothing needs closing. */
void companion_link(struct companion *companion, const struct plan *plan,
                    const struct spirv_tools *tools, const struct glsl_tools *glsl);

/* Adds what bears on the shaders: whether each library that is wanted is there, and its version. */
void companion_add_to_fingerprint(const struct companion *companion, const struct plan *plan,
                                  struct digest *fingerprint);

#endif
