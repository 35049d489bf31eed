/* The reference draws a resource's contents by its variable's id, and compares a vertex shader's
 * outputs by their order. Neither outlives a trip through GLSL. */
#ifndef TESTS_GLSL_ALIGN_H
#define TESTS_GLSL_ALIGN_H

#include "base/job.h"
#include "mend/code.h"

/* Gives the resources of both modules the same ids, and their outputs the same order. The results
 * are in the job's arena. It fails where variables share a binding. */
bool align_modules(struct job *job, struct code modules[2]);

#endif
