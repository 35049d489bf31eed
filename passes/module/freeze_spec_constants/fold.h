/* The value of an OpSpecConstantOp whose operands are plain constants. */
#ifndef PASSES_MODULE_FREEZE_SPEC_CONSTANTS_FOLD_H
#define PASSES_MODULE_FREEZE_SPEC_CONSTANTS_FOLD_H

#include "ir/builder/builder.h"

struct folder {
    struct ir_builder *builder;
    size_t elements_left; /* an insertion copies its composite, which must not swell the module */
    bool may_truncate, may_flush; /* some entry point's float controls */
};

struct folder fold_start(struct ir_builder *b);

/* Whether it is a plain constant, or OpUndef, which folds as zero. */
bool fold_is_known(const struct ir_builder *b, ir_id id);

/* A plain constant of the operation's type. 0 where only the driver knows the value, as with the
 * length of a cooperative matrix. */
ir_id fold_operation(struct folder *folder, const struct ir_inst *inst);

#endif
