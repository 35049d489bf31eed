/* The state of a run. The invocations of a workgroup, a quad or a triangle are its lanes, which go
 * through each step together. Where they part, those furthest behind go on first. */
#ifndef AUDIT_REFERENCE_MACHINE_MACHINE_H
#define AUDIT_REFERENCE_MACHINE_MACHINE_H

#include "audit/reference/reference.h"
#include "base/hash.h"

#define NO_BLOCK UINT32_MAX

/* The offsets of pointers into REGION_OF_NULL. */
enum { NOWHERE_BY_NULL, NOWHERE_BY_ADDRESS, NOWHERE_BY_INDEX };

struct lane {
    struct machine *machine; /* NULL while a constant is computed */
    struct scalar *own, *constants;
    uint32_t salt;

    uint32_t index;      /* in its group */
    uint32_t invocation; /* in the whole run, from 1 */
    uint32_t block;      /* the next to run, or NO_BLOCK after a return */
    ir_id previous;      /* the label of the one before */
    enum lane_state { LANE_RUNNING, LANE_DISCARDED, LANE_DROPPED } state;
    bool is_helper;
};

/* In the order of their indices. */
struct lanes {
    struct lane **items;
    uint32_t count;
};

#define FOR_EACH_LANE(name, lanes)                                                                 \
    for (struct lane **name##_at = (lanes).items, *name = NULL;                                    \
         name##_at < (lanes).items + (lanes).count && (name = *name##_at); name##_at++)

/* What a barrier's semantics can name. */
enum memory_class { MEMORY_WORKGROUP, MEMORY_BUFFER, MEMORY_IMAGE, MEMORY_CLASS_COUNT };

struct machine {
    struct job *job;
    const struct executable *exe;
    const struct reference_input *input;
    struct run *run;

    struct lanes all;
    struct lanes *active;            /* by function; none while it is not called */
    const struct function *function; /* the current one */
    uint32_t call_depth;
    struct scalar last_condition; /* of a branch, that depends on the input */
    struct scalar *scratch;       /* for one lane's phis */
    uint32_t lost_lanes;          /* so far: discarded or dropped */
    uint32_t loops_and_switches;  /* around the current block, counted once for each call */
    uint32_t time;                /* in steps of the whole group */

    /* An epoch ends at each workgroup barrier, and with each workgroup. */
    uint32_t epoch, first_epoch_of_group;
    uint32_t synchronized[MEMORY_CLASS_COUNT]; /* what was written before this epoch is visible */
    uint32_t fenced;                           /* the semantics of the memory barriers since */
    bool has_subgroup_barrier;

    struct map cells, workgroup_cells;

    /* Reads that a later write has turned out to race with. The run is repeated to know them. */
    struct map *racing_reads;
    bool must_repeat;
};

static inline struct scalar *lane_slots(const struct lane *lane, const struct operand *operand)
{
    return (operand->is_constant ? lane->constants : lane->own) + operand->slot;
}

static inline const struct scalar *lane_operand(const struct lane *lane, const struct step *step,
                                                uint32_t index)
{
    return lane_slots(lane, &step->operands[index]);
}

static inline struct scalar *lane_result(const struct lane *lane, const struct step *step)
{
    return lane_slots(lane, &step->result);
}

/* Of its operands' sources, a result keeps the one with the highest rank. If every step ranks them
 * alike, each input of a long computation is as likely to be named in the end. Otherwise those that
 * enter it last mostly are. */
static inline uint32_t lane_rank(const struct lane *lane, const struct step *step,
                                 const struct scalar *operand)
{
    uint32_t source = scalar_source(operand), salt = lane->salt + (lane->salt & 1) * step->number;

    return source ? (uint32_t)hash_mix(source, (uint64_t)salt << 32) | 1 : 0;
}

/* --- machine.c --- */

/* The behaviour is undefined, so the run ends. `value` may be NULL. */
_Noreturn void lane_abandon(const struct lane *lane, const struct step *step,
                            const struct scalar *value, const char *what);

/* The same, for a value that has led out of bounds. */
_Noreturn void lane_abandon_beyond(const struct lane *lane, const struct step *step,
                                   const struct scalar *value, const char *what);

/* The reference cannot follow the lane any further. If it could then harm what the others leave in
 * memory, the run ends. */
void lane_drop(struct lane *lane, const struct step *step, const struct scalar *value,
               const char *what);

/* Counts steps against the limit. */
void machine_spend(struct machine *machine, uint64_t steps);

static inline uint64_t region_key(enum region_kind kind, ir_id variable, uint32_t element)
{
    return hash_mix(hash_mix(hash_mix(0, kind), variable), element);
}

/* Returns its index. */
uint32_t machine_add_region(struct machine *machine, struct region region);

/* The region with this index, which a step is about to use; if there is none, the run ends. */
struct region *lane_region(const struct lane *lane, const struct step *step, uint32_t index,
                           const struct scalar *user);

/* --- control.c --- */

/* Runs a function to its end in every one of these lanes. */
void machine_call(struct machine *machine, uint32_t function, struct lanes lanes);

/* --- stage.c --- */

/* Gives a new group's lanes their inputs. */
void stage_begin(struct machine *machine, const uint32_t group[3]);

/* Writes a quad's outputs to the attachments. */
void stage_end(struct machine *machine);

#endif
