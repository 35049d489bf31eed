/* Choosing a shader's inputs, one after another. Fresh ones go through the styles. One on which the
 * shader is undefined is repaired, and others are changed towards what has not run yet. */
#ifndef AUDIT_INPUTS_SEARCH_H
#define AUDIT_INPUTS_SEARCH_H

#include "audit/inputs/goals.h"
#include "audit/inputs/outputs.h"

/* In steps of single lanes. */
enum { SEARCH_RUN_STEP_LIMIT = 1 << 24, SEARCH_STEP_LIMIT = 1 << 25 };

/* The caller sets the first four to six, and calls search_free() in the end. It must not move. */
struct search {
    const struct executable *exe;
    ir_id first_own_id;
    struct input_limits limits;
    uint64_t seed;
    struct observer observer;  /* optional; it sees every step */
    const struct input *first; /* optional; it gets this search's hints and limits */

    /* After each search_next(). The input holds for as long as the search does. */
    struct input input;
    const struct run *run;
    struct outputs outputs;
    bool is_new;
    bool is_worth_comparing; /* it is new, is safe on a device, and has outputs */

    bool *visited; /* by block: in any run that was complete, or that met a mistake */

    struct job job, run_job;
    struct hints hints;
    struct goals *goals;
    struct observer of_goals;
    struct map seen; /* by a hash of what a run has read */
    struct input_cell to_repair;
    uint64_t step_limit, steps, allowed_steps;
    uint32_t tries, allowed_tries, fresh_count, repair_count, compared_count, repeat_count;
    uint32_t rounds[INTEGERS_MIXED + 1]; /* by style */
    bool needs_repair, has_lengthened_loop, is_over;
};

/* Runs the reference on another input. False once there have been enough. */
bool search_next(struct search *search);

/* After the last: a run that ends before its first step. It has the regions that a pipeline needs.
 */
bool search_repeat_without_running(struct search *search);

/* An input of this search, in which all that a run has read is fixed. */
struct input search_freeze(struct search *search, struct input input, const struct run *run);

void search_free(struct search *search);

#endif
