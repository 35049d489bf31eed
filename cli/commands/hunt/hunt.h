/* A hunt: programs are made, audited and, if the driver gets them wrong, sorted into faults. */
#ifndef CLI_COMMANDS_HUNT_HUNT_H
#define CLI_COMMANDS_HUNT_HUNT_H

#include "audit/generate/generate.h"
#include "audit/shape.h"
#include "cli/common/audit/session.h"

/* In milliseconds. Its programs are small, and each test of a hang takes this long. */
enum { HUNT_TIMEOUT = 2000 };

/* One distinct fault. */
struct known_fault {
    struct audit_result *result;
    bool is_failure; /* a crash, a hang or a refusal, and not a wrong result */
    bool is_hang;
    struct shape shape; /* what all the modules that showed it have had */

    /* Of the programs with that shape: those that were tried, and those that showed it. */
    uint64_t tried, shown;
    struct known_fault *next;
};

struct hunt {
    struct audit_session session;
    struct generate_target target;
    const struct audit_source **originals; /* to vary */
    size_t original_count;
    uint64_t reduction_milliseconds; /* that one reduction may take */

    struct known_fault *faults;
    size_t fault_count;
    uint64_t programs, compared, skipped;
    uint64_t triage_milliseconds;

    /* A program that has hung, and how many are to have been tried before its turn; or 0. */
    uint64_t hung_number, hung_turn;
};

/* Its code is in the job, and has no words if there is none to try. */
struct program_to_try {
    struct job job;
    uint64_t number;
    struct subject subject;
    struct shape shape;
};

/* --- programs.c --- */

struct generate_target hunt_target_of(const struct audit_device *device);

/* Mended by the plan. The caller frees its job. */
void hunt_make_program(struct hunt *hunt, uint64_t number, struct program_to_try *program);

/* --- known.c --- */

struct symptoms {
    const struct fault *fault;
    struct shape shape;
    bool is_reduced;
    const char *cure; /* once it has been sought and found */
};

/* Whether the program is so likely to show a known fault again that it is not worth the time. */
bool hunt_steers_around(struct hunt *hunt, const struct program_to_try *program);

/* Whether they are a known fault's, which they then count towards. */
bool hunt_recognizes(struct hunt *hunt, const struct program_to_try *program,
                     const struct symptoms *symptoms);

/* --- triage.c --- */

/* Reduces a fault that has not been recognized, and unless it then is, cures and reports it. */
void hunt_triage(struct hunt *hunt, const struct program_to_try *program,
                 const struct fault *fault);

/* --- summary.c --- */

void hunt_print_summary(const struct hunt *hunt, uint64_t milliseconds);
void hunt_print_json(const struct hunt *hunt, uint64_t milliseconds);

#endif
