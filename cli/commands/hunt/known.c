/* The faults that a hunt knows: telling when one shows again, and keeping away from them. */
#include "audit/fault.h"
#include "base/hash.h"
#include "cli/commands/hunt/hunt.h"

/* A known fault may take up one in so many of the programs with its shape. */
enum { REPEAT_SHARE = 200 };

/* Without these, a fault that the first such program shows would shut out nearly all the rest. */
enum { ASSUMED_TRIES = 20 };

bool hunt_steers_around(struct hunt *hunt, const struct program_to_try *program)
{
    uint64_t draw = hash_mix(UINT64_MAX, program->number);

    for (const struct known_fault *known = hunt->faults; known; known = known->next) {
        draw = hash_mix(draw, 0);
        if (shape_holds(&program->shape, &known->shape) &&
            draw % (known->shown * REPEAT_SHARE) > known->tried + ASSUMED_TRIES)
            return true;
    }
    for (struct known_fault *known = hunt->faults; known; known = known->next)
        known->tried += shape_holds(&program->shape, &known->shape);
    return false;
}

/* --- Whether a fault is known --- */

static bool is_of_its_family(const struct known_fault *known, const struct symptoms *symptoms)
{
    return shape_family_of(known->result->finding.instruction) ==
           shape_family_of(symptoms->fault->instruction);
}

/* All of a reduced module is needed for its fault, so a cure that removes it has met that fault. In
 * a whole program it may have met something else. There a failure has no instruction yet. */
static bool has_its_cure_or_shape(struct hunt *hunt, struct known_fault *known,
                                  const struct symptoms *symptoms)
{
    const char *cure = known->result->cure;
    bool has_family = is_of_its_family(known, symptoms);
    bool may_be_it = has_family || symptoms->fault->outcome == OUTCOME_FAILS || known->is_failure;

    if (cure)
        return (symptoms->is_reduced || may_be_it) &&
               audit_cure_holds(&hunt->session, symptoms->fault, cure);
    if (known->shape.has_many_selections)
        return symptoms->shape.has_many_selections;
    return symptoms->is_reduced ? has_family || shape_holds_ops(&symptoms->shape, &known->shape)
                                : may_be_it && shape_holds(&symptoms->shape, &known->shape);
}

static bool is_generic(const char *cure)
{
    return cure && pass_takes_instructions(pass_registry[cli_find_pass(cure)]);
}

/* One for another instruction may cure a wrong value by chance. */
static bool has_own_pass(const struct known_fault *known)
{
    const struct audit_result *result = known->result;

    return result->cure && !is_generic(result->cure) &&
           (!result->finding.id ||
            audit_cure_is_written_for(result->cure, result->finding.instruction));
}

static bool is_cured_by(struct hunt *hunt, const struct known_fault *known, const char *cure)
{
    const struct audit_result *result = known->result;
    struct subject subject = {result->source->code, result->entry_point, result->stage,
                              .first_input = result->source->input};
    struct auditor auditor = hunt->session.auditor;
    struct arena scratch = {0};

    auditor.skips_locating_failures = true;
    struct fault *fault = audit_subject(&auditor, subject, &scratch).fault;
    bool is_cured = fault && audit_cure_holds(&hunt->session, fault, cure);

    fault_free(fault);
    arena_free(&scratch);
    return is_cured;
}

/* Since `opaque` removes many faults, it never takes the place of a pass that was written for one.
 */
static bool yields_to(struct hunt *hunt, const struct known_fault *known, const char *cure)
{
    return !(is_generic(cure) && has_own_pass(known)) && is_cured_by(hunt, known, cure);
}

/* Later faults that the cure of this one has come to remove were forms of it. */
static void absorb_later_faults(struct hunt *hunt, struct known_fault *known)
{
    for (struct known_fault **place = &known->next, *later; (later = *place);) {
        if (later->is_failure != known->is_failure ||
            !yields_to(hunt, later, known->result->cure)) {
            place = &later->next;
            continue;
        }
        known->tried += later->tried;
        known->shown += later->shown;
        shape_intersect(&known->shape, &later->shape);
        audit_session_discard(&hunt->session, later->result);
        hunt->fault_count--;
        *place = later->next;
    }
}

/* The first cure of a fault may have met only one of its forms. Where the new one removes the known
 * form too, or both are for one family of instructions, the known fault gets a cure for both. */
static bool widens_its_cure(struct hunt *hunt, struct known_fault *known,
                            const struct symptoms *symptoms)
{
    struct audit_session *session = &hunt->session;
    const char *old = known->result->cure, *new = symptoms->cure;

    if (yields_to(hunt, known, new))
        known->result->cure = cli_format(session->call->arena, "%s", new);
    else if (is_generic(old) && cli_find_pass(old) == cli_find_pass(new) &&
             is_of_its_family(known, symptoms))
        known->result->cure = cli_format(session->call->arena, "%s+%s", old, strchr(new, '=') + 1);
    else
        return false;
    absorb_later_faults(hunt, known);
    if (session->folder)
        audit_write_rules(session);
    return true;
}

/* A wrong result may keep a loop from ending. */
static bool is_of_its_kind(const struct known_fault *known, const struct fault *fault)
{
    return known->is_failure == (fault->outcome == OUTCOME_FAILS) ||
           (known->result->cure && (known->is_hang || fault_hangs(fault)));
}

bool hunt_recognizes(struct hunt *hunt, const struct program_to_try *program,
                     const struct symptoms *symptoms)
{
    for (struct known_fault *known = hunt->faults; known; known = known->next) {
        if (!is_of_its_kind(known, symptoms->fault) ||
            !(symptoms->cure ? widens_its_cure(hunt, known, symptoms)
                             : has_its_cure_or_shape(hunt, known, symptoms)))
            continue;
        known->tried += !shape_holds(&program->shape, &known->shape);
        known->shown++;
        shape_intersect(&known->shape, &symptoms->shape);
        return true;
    }
    return false;
}
