/* A generated program with the reference's results, and judging what has been made of it. */
#ifndef TESTS_PASSES_GENERATED_PROGRAM_H
#define TESTS_PASSES_GENERATED_PROGRAM_H

#include "audit/inputs/search.h"
#include "tests/support/difference.h"

/* The first inputs of a search have colours, small numbers, edges, bits and large integers. */
enum { PROGRAM_INPUT_LIMIT = 7 };

/* The caller sets the seed, and calls program_free() in the end. It must not move. */
struct program {
    uint64_t seed;
    struct arena arena;
    struct harness harness; /* its subject is the program */

    /* The reference runs only once there is a variant to judge. */
    struct search search;
    struct program_input {
        struct input input;
        const struct run *run;
        struct job job;
    } inputs[PROGRAM_INPUT_LIMIT];
    unsigned input_count;
};

struct code program_generate(struct program *program);

/* The first input's on which the variant is wrong, or else none; the counts are those of all. */
struct difference program_judge(struct program *program, struct code variant);

void program_free(struct program *program);

#endif
