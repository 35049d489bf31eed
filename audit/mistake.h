/* The program's own mistakes: an output that depends on an unwritten variable or on a race,
 * whatever the inputs. */
#ifndef AUDIT_MISTAKE_H
#define AUDIT_MISTAKE_H

#include "audit/fault.h"

/* All zeros before the first run. */
struct suspicion {
    struct scalar value;    /* the first that had such a cause */
    struct input input;     /* on which it had */
    bool may_write_nothing; /* on some input it ends without an output */
    bool is_refuted;        /* another input has given outputs without one */
};

/* After each search_next(). */
void suspicion_note(struct suspicion *suspicion, const struct search *search);

/* After the search. If the suspicion stands, it makes the finding say so. */
bool suspicion_conclude(const struct suspicion *suspicion, const struct auditor *auditor,
                        struct harness *harness, const struct search *search, struct arena *arena,
                        struct finding *finding);

#endif
