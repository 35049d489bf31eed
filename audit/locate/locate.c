/* The first instruction that goes wrong. Probes log steps from the past of the wrong output, the
 * earliest that is wrong becomes the next target, and so on until one has only right operands. */
#include "audit/locate/probing.h"
#include "audit/locate/remedy.h"
#include "audit/locate/suspects.h"
#include "audit/reference/operations/operation.h"
#include "ir/analysis/pointers.h"

enum { ROUND_LIMIT = 12 };

struct locating {
    struct fault *fault;
    bool is_indirect;
    struct attempt attempt;
    struct dependences dependences;
    struct suspects suspects;
    struct job job;

    step_list targets;
    uint32_t last_resort; /* to blame if the output is wrong and all that leads to it is right */
    struct sighting found;
    bool is_sure;
};

static const struct step *step_at(const struct locating *locating, uint32_t number)
{
    return &locating->fault->harness.exe->steps.items[number];
}

static bool stores_to(const struct step *step, const struct region *region)
{
    const struct type *pointer = step->operands[0].type;

    if (!(step->operation->uses & USE_WRITTEN))
        return false;
    if (region->resource)
        return pointer->kind == TYPE_IMAGE || pointer->storage == region->resource->storage;
    return pointer->storage == (region->kind == REGION_ADDRESSED
                                    ? SpvStorageClassPhysicalStorageBuffer
                                    : SpvStorageClassOutput);
}

static void choose_first_targets(struct job *job, void *data)
{
    struct locating *locating = data;
    const struct harness *harness = &locating->fault->harness;
    const struct run *run = locating->attempt.run;
    const struct comparison *failed = locating->attempt.failed;
    const struct cell *cell = failed->cell;
    const struct region *region = &run->regions[failed->region];
    bool has_writer = cell && cell->writer && !harness_owns(harness, cell->writer);

    locating->suspects = (struct suspects){job, harness, &locating->dependences,
                                           JOB_NEW_ARRAY(job, bool, harness->exe->steps.count)};
    if (cell && cell->writer)
        VECTOR_PUSH(job, &locating->targets, cell->writer->number);
    if (cell && cell->value.origin)
        VECTOR_PUSH(job, &locating->targets, cell->value.origin);

    /* Without a store to start from, any that has run may have gone astray, or any branch. */
    for (uint32_t i = harness->exe->steps.count; !has_writer && --i;) {
        const struct step *step = step_at(locating, i);
        bool is_store = cell && cell->writer
                            ? step->inst->op == IR_OP(Store) &&
                                  step->operands[0].type->storage == SpvStorageClassOutput
                            : stores_to(step, region);

        if (locating->dependences.of[i].turns &&
            (is_store || (step->operation->traits & DECIDES && !step->inst->result)))
            VECTOR_PUSH(job, &locating->targets, i);
        if (locating->dependences.of[i].turns && is_store && !locating->last_resort)
            locating->last_resort = i;
    }
    if (has_writer)
        locating->last_resort = cell->writer->number;
    else if (!cell && run->discard)
        locating->last_resort = run->discard->number;
}

static void choose_probes(struct job *job, void *data)
{
    struct locating *locating = data;

    if (locating->found.step) {
        locating->is_sure = suspects_are_cleared_around(&locating->suspects, locating->found.step);
        locating->targets = (step_list){0};
        VECTOR_PUSH(job, &locating->targets, locating->found.step);
    }
    if (!locating->is_sure)
        suspects_choose(&locating->suspects, locating->targets);
}

/* False if the fault does not show with probes. */
static bool follow_probes(struct locating *locating)
{
    struct suspects *suspects = &locating->suspects;

    for (unsigned round = 0; round < ROUND_LIMIT; round++) {
        if (!job_run(&locating->job, choose_probes, locating))
            return false;
        if (locating->is_sure || !suspects->probes.count)
            return true;

        struct probing probing =
            probing_run(locating->fault, suspects->probes.items, suspects->probes.count,
                        locating->is_indirect, suspects->is_cleared);
        if (probing.first.step)
            locating->found = probing.first;
        else if (!probing.has_run || !probing.outputs_differ || locating->found.step)
            return false;
    }
    return true;
}

/* The last loop that begins before a step. */
static const struct step *loop_around(const struct executable *exe, const struct step *step)
{
    const struct step *header = NULL;

    VECTOR_FOR_EACH(const struct block, block, &exe->blocks) {
        const struct step *last = &exe->steps.items[block->first_step + block->step_count - 1];
        const struct ir_inst *merge = ir_merge_of(last->inst);

        if (block->first_step <= step->number && merge && merge->op == IR_OP(LoopMerge))
            header = last;
    }
    return header;
}

/* Whether the step that was found is wrong in another kind of probe too. */
static bool shows_again(struct locating *locating, bool by_copy, bool is_indirect)
{
    struct probe probe = {locating->found.step, by_copy, locating->found.turn + 2};

    return probing_run(locating->fault, &probe, 1, is_indirect, locating->suspects.is_cleared)
        .first.step;
}

/* The access chain that has made a pointer, or the first call that has passed it; else NULL. */
static const struct step *source_of_pointer(const struct locating *locating, ir_id pointer)
{
    const struct executable *exe = locating->fault->harness.exe;
    const struct ir_inst *inst = ir_def(exe->module, pointer);
    uint32_t chain = dependences_step_of(&locating->dependences, pointer);

    if (ir_is_access_chain(inst))
        return chain ? step_at(locating, chain) : NULL;
    for (uint32_t i = 1; inst->op == IR_OP(FunctionParameter) && i < exe->steps.count; i++) {
        const struct ir_inst *call = step_at(locating, i)->inst;

        if (call->op == IR_OP(FunctionCall) && locating->dependences.of[i].turns &&
            call->arguments[0] == ir_function_of(exe->module, inst)->result)
            return step_at(locating, i);
    }
    return NULL;
}

/* The source of a load's pointer, if that leads astray whichever instruction reads it. */
static const struct step *source_to_blame(struct locating *locating, const struct step *load)
{
    const struct step *source =
        load->inst->op == IR_OP(Load) ? source_of_pointer(locating, load->literals[0]) : NULL;

    return source && shows_again(locating, true, locating->is_indirect) ? source : NULL;
}

static void blame_sighting(struct locating *locating)
{
    struct fault *fault = locating->fault;
    const struct sighting *found = &locating->found;
    const struct step *step = step_at(locating, found->step);
    const struct step *loop = found->is_late ? loop_around(fault->harness.exe, step) : NULL;
    const struct step *source = loop ? NULL : source_to_blame(locating, step);

    fault->step = loop ? loop : source ? source : step;
    fault->instruction = loop ? IR_OP(LoopMerge) : fault->step->inst->op;
    fault->invocation = found->invocation;
    fault->turn = loop ? 0 : found->turn;
    fault->has_result = fault->step == step && step->inst->result;
    fault->result_of_step = found->symptom;
}

static bool locate_by_probes(struct locating *locating)
{
    struct fault *fault = locating->fault;

    locating->attempt = (struct attempt){fault->auditor->device, &fault->harness, &fault->input};
    if (!fault_can_store(fault) ||
        attempt_run(&locating->attempt,
                    dependences_observer(&locating->dependences, fault->harness.exe)) !=
            OUTCOME_DIFFERS ||
        !job_run(&locating->job, choose_first_targets, locating))
        return false;

    bool has_shown = follow_probes(locating);
    if (locating->found.step) {
        blame_sighting(locating);
    } else if (has_shown && locating->last_resort) {
        fault->step = step_at(locating, locating->last_resort);
        fault->instruction = fault->step->inst->op;
    }
    return has_shown && fault->step && !locating->found.is_late;
}

static bool may_be_probes_own(const struct locating *locating)
{
    return step_at(locating, locating->found.step)->inst->op == IR_OP(Store) ||
           locating->fault->harness.exe->module->held[IR_OP(Select)];
}

/* Probes select and load themselves. If that is what goes wrong, they blame a step that is right.
 */
static bool locate_by_sound_probes(struct fault *fault, bool is_indirect)
{
    struct locating locating = {fault, is_indirect};
    bool is_located = locate_by_probes(&locating);
    bool is_doubtful = !is_indirect && locating.found.step && may_be_probes_own(&locating) &&
                       !shows_again(&locating, false, true);

    attempt_free(&locating.attempt);
    job_free(&locating.job);
    return (is_doubtful && locate_by_sound_probes(fault, true)) || is_located;
}

void fault_locate(struct fault *fault)
{
    bool is_located = fault->outcome == OUTCOME_DIFFERS && locate_by_sound_probes(fault, false);

    /* If no remedy does better, what the probes have seen last stands. */
    const struct step *step = is_located ? NULL : remedy_find_step(fault);
    if (step && step != fault->step) {
        fault->step = step;
        fault->instruction = step->inst->op;
        fault->invocation = fault->turn = 0;
        fault->has_result = false;
    }
}
