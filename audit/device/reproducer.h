/* reproduce.c: one file for the driver's vendor, which needs only Vulkan. */
#ifndef AUDIT_DEVICE_REPRODUCER_H
#define AUDIT_DEVICE_REPRODUCER_H

#include "audit/device/workload.h"
#include "base/text.h"

/* Appends a program that `cc reproduce.c -lvulkan -lm` builds. It runs the workload on the device
 * whose index is its argument, by default 0. It exits with 0 if every check holds, with 1 if one
 * fails or the driver rejects the shader, crashes or hangs, and with 2 if it cannot do the run.
 * `description` and `assembly`, which may be NULL, go into comments. */
void reproducer_write(struct text *text, const struct workload *workload,
                      const struct workload_check *checks, uint32_t check_count,
                      const char *description, const char *assembly);

#endif
