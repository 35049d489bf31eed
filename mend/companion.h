/* Opening the library that holds SPIRV-Tools. It is large, and no ordinary run needs it. */
#ifndef MEND_COMPANION_H
#define MEND_COMPANION_H

#include "config/plan/plan.h"
#include "mend/spirv_tools.h"

struct companion {
    bool is_wanted;        /* the plan has a use for it */
    const char *needed_by; /* the pass or variable that cannot do without it, or NULL */

    const struct spirv_tools *tools; /* NULL unless it is wanted and to be had */
    struct failure failure;          /* why it is not to be had */
    void *library;
};

/* All zeros may be closed too. */
void companion_open(struct companion *companion, const struct plan *plan);
void companion_close(struct companion *companion);

#endif
