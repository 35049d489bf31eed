/* A module with one pass applied, outside any plan. */
#ifndef AUDIT_VARIANT_H
#define AUDIT_VARIANT_H

#include "audit/audit.h"

/* In `job`, which must not be running. It has no words if the pass fails or changes nothing.
 * `value` is NULL for none. */
struct code variant_with_pass(struct job *job, const struct auditor *auditor, struct code code,
                              const char *pass, const char *value);

#endif
