/* The instructions of some kind that a function reaches through its calls. The module is read once;
 * each question then costs only as much as the calls and the findings that it meets. */
#ifndef IR_ANALYSIS_SURVEY_H
#define IR_ANALYSIS_SURVEY_H

#include "base/vector.h"
#include "ir/builder/builder.h"

typedef VECTOR(const struct ir_inst *) inst_list;
typedef VECTOR(ir_id) id_list;

struct survey {
    struct map functions;
    uint32_t questions;
};

/* A snapshot: later edits do not show in it. */
struct survey survey_make(struct ir_builder *b,
                          bool (*matters)(struct ir_builder *b, const struct ir_inst *inst,
                                          const void *context),
                          const void *context);

/* What matters in `function` and in all that it calls, each instruction once. */
inst_list survey_reached(struct job *job, struct survey *survey, ir_id function);

#endif
