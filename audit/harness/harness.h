/* A shader, made ready for a device. Its code changes as little as possible, since a fault may
 * depend on its form: the bindings are numbered anew, and a vertex shader stores its outputs as it
 * ends. */
#ifndef AUDIT_HARNESS_HARNESS_H
#define AUDIT_HARNESS_HARNESS_H

#include "audit/harness/log.h"
#include "audit/subject.h"

/* A step whose result is logged; for a store what it has stored, and for a branch the way taken. */
struct probe {
    uint32_t step;  /* its number in a harness without probes */
    bool by_copy;   /* for a load: what OpCopyMemory gets from the same pointer is logged instead */
    uint32_t turns; /* the times that are logged; later ones overwrite the last */
};

/* The caller sets the first five, and frees the job in the end. */
struct harness {
    struct subject subject;
    const struct probe *probes;
    uint32_t probe_count;
    bool has_indirect_probes;   /* they use no OpSelect, and read a store back by OpCopyMemory */
    const struct harness *like; /* optional: it gets the bindings and the outputs of this one */

    struct job job;
    const struct executable *exe; /* of `code` */
    struct code code;
    ir_id first_own_id; /* all from here on are the harness's */
    struct log_layout output_log, probe_log;

    /* For a fragment shader: a vertex shader that hands each attribute on to the same location. */
    struct code partner;
    uint32_t position_location;
};

/* On false, the job's failure says why. */
bool harness_build(struct harness *harness);

static inline bool harness_owns(const struct harness *harness, const struct step *step)
{
    const struct ir_inst *inst = step->inst;

    return (inst->op == IR_OP(Store) ? inst->arguments[0] : inst->result) >= harness->first_own_id;
}

/* False for a step of which nothing can be logged. */
bool harness_can_probe(const struct harness *harness, const struct step *step);

/* --- partner.c --- */

void harness_build_partner(struct harness *harness);

#endif
