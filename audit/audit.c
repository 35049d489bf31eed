/* The parts of an audit:
 *
 * - `harness/` changes the module just enough to bring its outputs back, and adds probes for
 *   `locate/`.
 * - `reference/` runs first. Memory comes into being as the shader touches it, and `inputs/`
 *   gives it its values. An input is a recipe, so it also suits a cured or reduced module.
 * - `attempt/` lays that memory out as a workload, and compares what comes back.
 * - `expose/` then makes a few values into outputs, since most inputs hide most values.
 * - `device/` runs workloads in a child process, and starts it again after a crash or a hang.
 *   Its `executor/` is also the body of `reproduce.c`.
 * - `locate/` finds the instruction, and `reduce/` shrinks the module around it.
 * - `generate/` makes the programs of a hunt. A new instruction is a row in `signatures.c`.
 * - The reference shares no arithmetic with the passes or with WGSL, because it judges them too.
 *
 * `audit/` sees no file and no rule file. `cli/common/audit/` mends each file by the plan, seeks
 * cures and writes the reports, for `audit`, `hunt` and `report`. */
#include "audit/audit.h"

#include "audit/describe.h"
#include "audit/expose/expose.h"
#include "audit/mistake.h"
#include "base/os.h"
#include "mend/validity.h"

#include <stdlib.h>

/* In instructions and scalars of values. */
enum { SLOW_TO_COMPILE = 12000 };

/* In milliseconds. Locating, curing and reducing a hang meet it dozens of times. */
enum { HANG_VARIANT_TIMEOUT = 3000 };

const char *const verdict_names[VERDICT_COUNT] = {
    [VERDICT_AGREES] = "agrees",       [VERDICT_UNSUPPORTED] = "unsupported",
    [VERDICT_UNDECIDED] = "undecided", [VERDICT_PROGRAM] = "program",
    [VERDICT_DRIVER] = "driver",
};

/* `said` may be another's text. */
static struct finding finding_of(enum verdict verdict, struct arena *arena, const char *phrase,
                                 const char *said)
{
    struct text why = {.arena = arena};

    text_format(&why, "%s", phrase);
    text_append_printable(&why, said, strlen(said));
    return (struct finding){verdict, text_string(&why)};
}

static void lift(struct job *job, void *data)
{
    const struct code *code = data;

    code_lift(job, *code);
}

bool audit_validate(const struct auditor *auditor, struct code code, struct arena *arena,
                    struct finding *finding)
{
    struct spirv_complaint complaint;
    enum spirv_validity validity = validity_of(auditor->tools->validate, code, &complaint);
    struct failure why;
    bool is_malformed = validity == SPIRV_UNREADABLE && !job_run_once(lift, &code, &why) &&
                        why.kind == FAILURE_MALFORMED;

    if (validity == SPIRV_INVALID)
        *finding =
            finding_of(VERDICT_PROGRAM, arena, "the module is not valid: ", complaint.message);
    else if (is_malformed)
        *finding = finding_of(VERDICT_PROGRAM, arena, "the module is malformed: ", why.message);
    return validity != SPIRV_INVALID && !is_malformed;
}

struct examination {
    const struct auditor *auditor;
    struct arena *arena;
    struct fault *fault; /* which it keeps only if there is one */
    struct finding finding;
    struct suspicion suspicion;

    bool has_agreed, has_compiled, has_failed;

    /* Why an input has given nothing to compare. */
    struct obstacle obstacle;
    uint32_t unknown_origin;
    bool has_outputs;
};

static void accuse(struct examination *exam, const struct attempt *attempt)
{
    struct fault *fault = exam->fault;
    struct spirv_complaint complaint;
    struct text why = {.arena = exam->arena};
    enum spirv_validity validity =
        validity_of(exam->auditor->tools->validate, fault->harness.code, &complaint);
    const struct executable *exe = fault->harness.exe;

    if (validity == SPIRV_INVALID) {
        exam->finding = finding_of(VERDICT_UNDECIDED, exam->arena,
                                   "the audit has made the module invalid: ", complaint.message);
        return;
    }
    if (attempt->outcome == OUTCOME_FAILS && validity == SPIRV_UNREADABLE) {
        exam->finding = finding_of(VERDICT_UNDECIDED, exam->arena,
                                   "the module is newer than the validator, and may be why ",
                                   attempt->result.why);
        return;
    }
    if (attempt->result.status == DEVICE_HUNG &&
        exe->steps.count + exe->slot_count > SLOW_TO_COMPILE) {
        exam->finding = finding_of(
            VERDICT_UNDECIDED, exam->arena,
            "the shader is large, and may only be slow to compile: ", attempt->result.why);
        return;
    }
    audit_device_hurry(exam->auditor->device, attempt->result.status == DEVICE_HUNG
                                                  ? HANG_VARIANT_TIMEOUT
                                                  : exam->auditor->variant_timeout);
    fault->outcome = attempt->outcome;
    fault->result = attempt->result;
    if (attempt->failed)
        fault->output = symptom_of(attempt, attempt->failed);
    fault->input = search_freeze(&fault->search, *attempt->input, attempt->run);
    if (fault->outcome != OUTCOME_FAILS || !exam->auditor->skips_locating_failures)
        fault_locate(fault);

    describe_fault(&why, fault);
    exam->finding =
        (struct finding){VERDICT_DRIVER,         text_string(&why),
                         fault->instruction,     fault->step ? fault->step->inst->result : 0,
                         exam->finding.coverage, .fault = fault};
}

/* False once there is a verdict. */
static bool try_on_device(struct examination *exam)
{
    const struct search *search = &exam->fault->search;
    struct attempt attempt = {exam->auditor->device, &exam->fault->harness, &search->input};
    enum outcome outcome = attempt_with_run(&attempt, search->run);
    struct coverage *coverage = &exam->finding.coverage;

    exam->has_compiled = true;
    exam->has_failed |= attempt.result.status != 0;
    coverage->inputs += !attempt.workload.only_compiles;
    if (outcome == OUTCOME_AGREES && search->outputs.comparable > coverage->compared_outputs) {
        coverage->compared_outputs = search->outputs.comparable;
        coverage->outputs = search->outputs.count;
    }

    /* That every pixel is discarded is an output too. */
    exam->has_agreed |=
        outcome == OUTCOME_AGREES && (search->outputs.comparable || search->run->discard);
    if (outcome == OUTCOME_DIFFERS || outcome == OUTCOME_FAILS)
        accuse(exam, &attempt);
    else if (outcome > OUTCOME_FAILS && !(outcome == OUTCOME_UNSUPPORTED && exam->has_agreed))
        exam->finding = finding_of(VERDICT_UNSUPPORTED, exam->arena, "", attempt.result.why);
    exam->finding.is_stopped = outcome == OUTCOME_STOPPED;
    attempt_free(&attempt);
    return !exam->finding.verdict;
}

static void note_why_not_compared(struct examination *exam)
{
    const struct search *search = &exam->fault->search;
    const struct harness *harness = &exam->fault->harness;

    if (search->run->obstacle.what)
        exam->obstacle = search->run->obstacle;
    exam->has_outputs |= search->outputs.count != 0;
    for (uint32_t i = 0;
         search->outputs.count && !search->outputs.comparable && i < search->run->cells.count;
         i++) {
        const struct cell *cell = search->run->cells.items[i];

        if (cell->is_written && cell->value.origin &&
            !harness_owns(harness, &harness->exe->steps.items[cell->value.origin]))
            exam->unknown_origin = cell->value.origin;
    }
}

static void leave_undecided(struct examination *exam)
{
    const struct harness *harness = &exam->fault->harness;
    const struct step *unknown = &harness->exe->steps.items[exam->unknown_origin];
    struct text why = {.arena = exam->arena};

    if (exam->unknown_origin) {
        text_format(&why, "no output is known, for lack of a result of ");
        describe_instruction(&why, harness->exe->module, unknown->inst);
    } else if (exam->obstacle.what) {
        text_format(&why, "no input was found on which it is defined: %s", exam->obstacle.what);
        if (exam->obstacle.step) {
            text_format(&why, ", at ");
            describe_instruction(&why, harness->exe->module, exam->obstacle.step->inst);
        }
    } else {
        text_format(&why, "%s",
                    exam->has_outputs ? "its outputs are undefined" : "it has written no output");
    }
    exam->finding.verdict = VERDICT_UNDECIDED;
    exam->finding.why = text_string(&why);
}

static void count_blocks(struct examination *exam)
{
    const struct search *search = &exam->fault->search;
    const struct executable *exe = search->exe;

    for (uint32_t i = 0; search->visited && i < exe->blocks.count; i++) {
        exam->finding.coverage.blocks += exe->blocks.items[i].is_reachable;
        exam->finding.coverage.visited_blocks += search->visited[i];
    }
}

/* False once there is a verdict. */
static bool compare_outputs(struct examination *exam, struct survey *survey)
{
    struct search *search = &exam->fault->search;

    while (!os_interrupted() && search_next(search)) {
        const struct run *run = search->run;

        suspicion_note(&exam->suspicion, search);
        note_why_not_compared(exam);
        if (survey)
            survey_learn(survey, search->is_new && run->status == RUN_COMPLETE && !run->may_trap
                                     ? &search->input
                                     : NULL);
        if (search->is_worth_comparing && !try_on_device(exam))
            return false;
    }

    /* A driver may crash on a shader for which there is no input. */
    return exam->has_compiled || os_interrupted() || !search_repeat_without_running(search) ||
           try_on_device(exam);
}

static void compare_values(struct examination *exam, struct survey *survey)
{
    struct finding before = exam->finding;
    struct attempt attempt = {0};

    survey_end(survey);
    if (expose_values(exam->fault, survey, &attempt))
        accuse(exam, &attempt);
    if (exam->finding.verdict != VERDICT_DRIVER)
        exam->finding = before;
    attempt_free(&attempt);
}

static void examine(struct examination *exam)
{
    struct fault *fault = exam->fault;
    const struct auditor *auditor = exam->auditor;
    struct survey *survey = auditor->experience && fault_can_store(fault)
                                ? survey_begin(&fault->harness, auditor->experience)
                                : NULL;

    fault->search = fault_search(auditor, &fault->harness, auditor->seed);
    if (survey)
        fault->search.observer = survey_observer(survey);

    bool is_open = compare_outputs(exam, survey);
    count_blocks(exam);
    if (!is_open)
        return;
    if (!suspicion_conclude(&exam->suspicion, auditor, &fault->harness, &fault->search, exam->arena,
                            &exam->finding) &&
        !exam->has_agreed)
        leave_undecided(exam);
    if (survey)
        compare_values(exam, survey);
    exam->finding.is_accepted = exam->has_compiled && !exam->has_failed && !exam->finding.fault;
    exam->finding.is_stopped = exam->finding.verdict != VERDICT_DRIVER && os_interrupted();
}

/* What the shader needs beside the capabilities that it declares, if the device lacks it; else
 * NULL. */
static const char *lacking_feature(const struct fault *fault)
{
    const struct ir_target *target = &audit_device_facts(fault->auditor->device)->target;
    const struct executable *exe = fault->harness.exe;

    if (executable_writes_memory(exe, UINT32_MAX) && !fault_can_store(fault))
        return exe->entry.stage == IR_STAGE_VERTEX ? "vertexPipelineStoresAndAtomics"
                                                   : "fragmentStoresAndAtomics";
    VECTOR_FOR_EACH(const struct varying, output, &exe->outputs) {
        if (output->is_second_source && !ir_target_has(target, IR_FEATURE_DUAL_SOURCE_BLEND))
            return ir_feature_name(IR_FEATURE_DUAL_SOURCE_BLEND);
    }

    /* Vulkan 1.3 has these capabilities without the features, but then only for some formats. */
    if (ir_has_capability(exe->module, SpvCapabilityStorageImageReadWithoutFormat) &&
        !ir_target_has(target, IR_FEATURE_READ_WITHOUT_FORMAT))
        return ir_feature_name(IR_FEATURE_READ_WITHOUT_FORMAT);
    if (ir_has_capability(exe->module, SpvCapabilityStorageImageWriteWithoutFormat) &&
        !ir_target_has(target, IR_FEATURE_WRITE_WITHOUT_FORMAT))
        return ir_feature_name(IR_FEATURE_WRITE_WITHOUT_FORMAT);
    return audit_device_lacks(fault->auditor->device, workload_code_of(fault->harness.code));
}

struct finding audit_subject(const struct auditor *auditor, struct subject subject,
                             struct arena *arena)
{
    struct examination exam = {auditor, arena, calloc(1, sizeof *exam.fault)};

    if (!exam.fault)
        return (struct finding){VERDICT_UNDECIDED, "out of memory"};
    *exam.fault = (struct fault){auditor, {subject, .job.arena.cap = INPUT_RUN_MEMORY_LIMIT}};
    audit_device_hurry(auditor->device, 0);

    const struct failure *failure = &exam.fault->harness.job.failure;
    const char *lacking = audit_device_lacks(auditor->device, workload_code_of(subject.code));
    if (lacking && subject.stage & EXECUTABLE_STAGES)
        exam.finding = finding_of(VERDICT_UNSUPPORTED, arena, "the device lacks ", lacking);
    else if (!harness_build(&exam.fault->harness))
        exam.finding = finding_of(failure->kind == FAILURE_UNSUPPORTED ? VERDICT_UNSUPPORTED
                                                                       : VERDICT_UNDECIDED,
                                  arena, "", failure->message);
    else if (lacking_feature(exam.fault))
        exam.finding = finding_of(VERDICT_UNSUPPORTED, arena, "the device lacks ",
                                  lacking_feature(exam.fault));
    else
        examine(&exam);
    if (!exam.finding.fault)
        fault_free(exam.fault);
    return exam.finding;
}
