/* A stated target: "vulkan1.2,shaderFloat16". */
#ifndef LIBRARY_TARGET_H
#define LIBRARY_TARGET_H

#include "config/plan/plan.h"
#include "ir/builder/target.h"

struct library_target {
    struct ir_target for_compiler;
    struct plan_target for_plan;
};

bool library_target_read(struct library_target *target, const char *text, struct failure *why);

#endif
