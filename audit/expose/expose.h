/* The look at a survey's values. */
#ifndef AUDIT_EXPOSE_EXPOSE_H
#define AUDIT_EXPOSE_EXPOSE_H

#include "audit/fault.h"

/* Runs the survey's inputs with its values among the outputs. If the device gets one wrong, that
 * value becomes an output of the fault's subject, with a new harness, and `attempt` shows it. The
 * survey is then gone. The caller frees the attempt either way. */
bool expose_values(struct fault *fault, const struct survey *survey, struct attempt *attempt);

#endif
