/* What is audited. */
#ifndef AUDIT_SUBJECT_H
#define AUDIT_SUBJECT_H

#include "audit/reference/executable/executable.h"
#include "mend/code.h"

/* One entry point of a valid module, as the driver gets it. It owns nothing. */
struct subject {
    struct code code;
    const char *entry_point;
    enum ir_stage stage;
    struct specialization specialization;

    /* Values that count as outputs too; see audit/expose/survey.h. */
    const ir_id *exposed;
    uint32_t exposed_count;

    /* Optional: one that has shown a fault before. It needs no hints and no limits. */
    const struct input *first_input;
};

#endif
