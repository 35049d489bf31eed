#ifndef CONFIG_PLAN_STAMP_H
#define CONFIG_PLAN_STAMP_H

#include "config/plan/plan.h"

/* A hash of the state of every file that a plan made now would depend on, as far as this plan and
 * `other`, which may be NULL, tell of them. It changes when one is written, added or removed. */
uint64_t plan_stamp(const struct plan *plan, const struct database *other);

#endif
