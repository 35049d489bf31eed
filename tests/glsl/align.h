/* The reference draws a resource's contents by its variable's id, which a trip through GLSL
 * changes.
 */
#ifndef TESTS_GLSL_ALIGN_H
#define TESTS_GLSL_ALIGN_H

#include "base/job.h"
#include "mend/code.h"

/* Gives the resources of both modules the same ids. The results are in the job's arena. It fails
 * where variables share a binding. */
bool align_modules(struct job *job, struct code modules[2]);

#endif
