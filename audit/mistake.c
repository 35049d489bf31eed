#include "audit/mistake.h"

#include "audit/describe.h"
#include "audit/reference/operations/operation.h"
#include "audit/variant.h"
#include "ir/analysis/pointers.h"

void suspicion_note(struct suspicion *suspicion, const struct search *search)
{
    const struct outputs *outputs = &search->outputs;

    if (outputs->mistake && !suspicion->value.cause) {
        suspicion->value = *outputs->mistake;
        suspicion->input = search->input;
    }
    suspicion->may_write_nothing |=
        search->run->status == RUN_COMPLETE && !outputs->count && !search->run->dropped_lanes;
    suspicion->is_refuted |=
        !outputs->mistake && outputs->comparable && !search->run->dropped_lanes;
}

struct inquiry {
    const struct executable *exe;
    const bool *visited;
    ir_id variable;
    const struct step *read;

    bool has_read;
    bool input_picks_elements; /* before the read, it has given an index or bounded a loop */
    bool may_be_written;
};

/* Only the branches that leave or continue a loop go without an OpSelectionMerge. */
static bool is_loop_condition(const struct ir_inst *inst)
{
    const struct ir_inst *merge = inst->op == IR_OP(BranchConditional) ? ir_merge_of(inst) : NULL;

    return inst->op == IR_OP(BranchConditional) && (!merge || merge->op == IR_OP(LoopMerge));
}

static void note_use_of_input(void *data, const struct step *step, const struct lane *lane)
{
    struct inquiry *inquiry = data;
    bool is_store = step->inst->op == IR_OP(Store) &&
                    step->operands[0].type->storage ==
                        ir_def(inquiry->exe->module, inquiry->variable)->arguments[0];

    inquiry->has_read |= step == inquiry->read;
    if (!inquiry->has_read && (is_store || is_loop_condition(step->inst)))
        inquiry->input_picks_elements |= scalar_source(lane_operand(lane, step, 0)) != 0;
}

/* One that follows the read in its block, as in `sum[i] += x`, comes too late. */
static bool stores_by_index(const struct ir_builder *b, const struct step *step,
                            const struct step *read)
{
    struct ir_access_path path;

    if (step->inst->op != IR_OP(Store) ||
        (step->inst->parent == read->inst->parent && step->number > read->number))
        return false;
    ir_trace_pointer(b, step->literals[0], &path);
    for (uint32_t i = 0; i < path.count; i++) {
        if (ir_def(b->module, path.indices[i])->parent)
            return true;
    }
    return false;
}

static bool may_write(const struct ir_builder *b, const struct step *step, ir_id variable)
{
    bool is_call = step->inst->op == IR_OP(FunctionCall);
    ir_id written = step->inst->op >= IR_OP(AtomicStore) && step->inst->op <= IR_OP(AtomicXor)
                        ? step->literals[0]
                        : ir_written_pointer(step->inst);
    struct ir_access_path path;

    /* A call counts for its arguments only: the callee's own blocks show the globals it writes. */
    for (uint32_t i = 0; i < step->operand_count; i++) {
        if (step->operands[i].type->kind == TYPE_POINTER &&
            (is_call || step->literals[i] == written) &&
            (!ir_trace_pointer(b, step->literals[i], &path) || path.root->result == variable))
            return true;
    }
    return false;
}

/* An input that the search has not found may lead through a block that writes the variable, or make
 * a store reach other elements of it. */
static void look_for_writes(struct job *job, void *data)
{
    struct inquiry *inquiry = data;
    const struct executable *exe = inquiry->exe;
    struct ir_builder b = ir_builder_for(exe->module);

    (void)job;
    for (uint32_t i = 0; i < exe->blocks.count; i++) {
        const struct block *block = &exe->blocks.items[i];

        for (uint32_t k = 0; k < block->step_count; k++) {
            const struct step *step = &exe->steps.items[block->first_step + k];

            if (!inquiry->visited[i] ||
                (inquiry->input_picks_elements && stores_by_index(&b, step, inquiry->read)))
                inquiry->may_be_written |= may_write(&b, step, inquiry->variable);
        }
    }
}

static bool another_input_may_write(const struct suspicion *suspicion, struct harness *harness,
                                    const struct search *search)
{
    const struct executable *exe = harness->exe;
    struct inquiry inquiry = {exe, search->visited, suspicion->value.variable,
                              &exe->steps.items[suspicion->value.origin]};
    struct job run_job = {0};

    input_run(&run_job, exe, harness->first_own_id, &suspicion->input, 1,
              (struct observer){note_use_of_input, true, &inquiry});
    job_free(&run_job);
    return !job_run(&harness->job, look_for_writes, &inquiry) || inquiry.may_be_written;
}

struct cover {
    const char *item, *pass, *value;
};

static const struct cover of_locals = {"zero-init-locals", "zero-init-locals"};
static const struct cover of_workgroup = {"zero-init-workgroup=missing", "zero-init-workgroup",
                                          "missing"};

/* The cheapest first. A race in one kind of memory may hide one in another. */
static const struct cover of_races[] = {
    {"shared-store-barrier", "shared-store-barrier"},
    {"shared-store-barrier=buffers", "shared-store-barrier", "buffers"},
    {"shared-store-barrier=images", "shared-store-barrier", "images"},
    {"shared-store-barrier=workgroup+buffers+images", "shared-store-barrier",
     "workgroup+buffers+images"},
};

static bool is_covered_by(const struct suspicion *suspicion, const struct auditor *auditor,
                          const struct harness *harness, const struct cover *cover)
{
    struct job job = {0}, run_job = {0};
    struct harness covered = {harness->subject};

    covered.subject.code =
        variant_with_pass(&job, auditor, harness->subject.code, cover->pass, cover->value);

    bool is_covered = covered.subject.code.words && harness_build(&covered);
    if (is_covered) {
        const struct run *run = input_run(&run_job, covered.exe, covered.first_own_id,
                                          &suspicion->input, 1, (struct observer){0});
        const struct scalar *left = outputs_of(run, 0).mistake;

        if (suspicion->value.cause == CAUSE_RACE)
            is_covered = run->status == RUN_COMPLETE && (!left || left->cause != CAUSE_RACE);
        else
            is_covered = !left || left->variable != suspicion->value.variable;
    }
    job_free(&run_job);
    job_free(&covered.job);
    job_free(&job);
    return is_covered;
}

bool suspicion_conclude(const struct suspicion *suspicion, const struct auditor *auditor,
                        struct harness *harness, const struct search *search, struct arena *arena,
                        struct finding *finding)
{
    const struct scalar *value = &suspicion->value;
    const struct executable *exe = harness->exe;
    bool is_race = value->cause == CAUSE_RACE;

    if (!value->cause || suspicion->is_refuted || !value->origin)
        return false;
    if (!is_race && another_input_may_write(suspicion, harness, search))
        return false;

    const struct ir_inst *inst = exe->steps.items[value->origin].inst;

    /* An input that keeps every invocation from a store may as well keep all but one. */
    if (is_race && inst->op == IR_OP(Store) && suspicion->may_write_nothing)
        return false;

    struct text why = {.arena = arena};
    describe_instruction(&why, exe->module, inst);
    text_format(&why, "%s", is_race ? " races with another invocation for " : " reads ");
    describe_variable(&why, exe->module, value->variable);
    text_format(&why, "%s",
                is_race ? ", with no barrier between them" : " before anything has written it");

    *finding = (struct finding){VERDICT_PROGRAM, text_string(&why), inst->op, inst->result,
                                finding->coverage};
    for (size_t i = 0; is_race && !finding->cover && i < COUNT_OF(of_races); i++) {
        if (is_covered_by(suspicion, auditor, harness, &of_races[i]))
            finding->cover = of_races[i].item;
    }
    if (!is_race) {
        bool is_shared =
            ir_def(exe->module, value->variable)->arguments[0] == SpvStorageClassWorkgroup;
        const struct cover *cover = is_shared ? &of_workgroup : &of_locals;

        finding->cover = is_covered_by(suspicion, auditor, harness, cover) ? cover->item : NULL;
    }
    return true;
}
