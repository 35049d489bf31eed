/* Faults that a driver's compiler might have, and planting one in a module. */
#ifndef TESTS_PLANTED_FAULTS_H
#define TESTS_PLANTED_FAULTS_H

#include "ir/analysis/calls.h"
#include "mend/code.h"

/* What a fault's function returns where it does not return a value to replace the instruction. */
#define FAULT_ABSENT ((ir_id)0)
#define FAULT_PLANTED ((ir_id)UINT32_MAX)

/* What the compiler does with a module in which the fault is present. */
enum fault_symptom { FAULT_MISCOMPILES, FAULT_CRASHES, FAULT_HANGS, FAULT_REFUSES };

struct fault {
    const char *name, *family;
    ir_op op; /* the instruction that goes wrong */
    /* The builder stands at `inst`, whose numbers all have 32 bits. */
    ir_id (*plant)(struct ir_builder *b, const struct ir_inst *inst);
    uint32_t stages; /* a mask of enum ir_stage; 0 for all */
    enum fault_symptom symptom;
};

extern const struct fault faults[];
extern const size_t fault_count;

/* NULL if there is none. */
const struct fault *fault_named(const char *name);

struct planted {
    struct code code;
    /* The instructions that went wrong, each as its place among the original's functions, counted
     * in instructions from 0. Not all of them have an id. */
    VECTOR(uint32_t) places;
};

/* Runs `job`, which then holds the result. On false, job->failure says why. */
bool fault_plant(struct job *job, const struct fault *fault, struct code code,
                 struct planted *planted);

#endif
