/* What the inputs of a shader should bring about between them: each branch goes every way, and each
 * comparison meets a lesser, an equal and a greater operand. */
#ifndef AUDIT_INPUTS_GOALS_H
#define AUDIT_INPUTS_GOALS_H

#include "audit/inputs/input.h"

/* A cell of a run that is over. */
struct input_cell {
    uint64_t key, site, bits;
    enum ir_scalar type; /* as the shader takes it; IR_OTHER if there is no such cell */
};

struct input_cell input_cell_behind(const struct run *run, const struct executable *exe,
                                    const struct scalar *value);

struct goals;

struct goals *goals_make(struct job *job, const struct executable *exe);

/* For the next run. */
struct observer goals_observer(struct goals *goals, uint64_t random);

/* A run of at least this quality goes to the device. Of better ones, the best is built upon. */
enum { QUALITY_COUNTS = 2 };

/* After that run. Returns how many goals it has been the first to meet. */
uint32_t goals_learn(struct goals *goals, const struct input *input, const struct run *run,
                     uint32_t quality);

/* An earlier input, changed so that it may meet another goal. False if none is worth a try. */
bool goals_pursue(struct goals *goals, struct job *job, uint64_t random, bool only_branches,
                  struct input *input);

/* The same, for a loop that goes on for `turns`, where an input is its bound. */
bool goals_lengthen_loop(struct goals *goals, struct job *job, uint32_t turns, struct input *input);

#endif
