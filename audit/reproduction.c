/* The least module that still shows a fault, and a program that runs it. The reference gives each
 * candidate its own expected output, so the reduction cannot drift to what is no fault. */
#include "audit/device/reproducer.h"
#include "audit/fault.h"
#include "audit/reduce/reduce.h"
#include "audit/reference/operations/operation.h"
#include "base/float_bits.h"
#include "base/os.h"

/* Each test of a hang takes as long as the timeout. */
enum { TEST_LIMIT = 400, HANG_TEST_LIMIT = 24 };

struct known_value {
    uint64_t bits[IR_COMPONENT_LIMIT];
};

/* One module on the fault's input. */
struct candidate {
    struct harness harness;
    struct attempt attempt;
    struct map values; /* by id: the first that each had, in the run's job */
};

struct reducing {
    const struct fault *fault;
    struct subject subject;
    struct candidate candidate;
    bool has_mistake; /* the original */
    uint64_t deadline;
};

static void note_value(void *data, const struct step *step, const struct lane *lane)
{
    const struct type *type = step->result.type;
    struct known_value value = {0};

    if (!type->scalar || type->count > IR_COMPONENT_LIMIT || step->inst->op == IR_OP(Variable) ||
        map_get(data, step->inst->result).pointer)
        return;
    for (uint32_t k = 0; k < type->count; k++) {
        const struct scalar *scalar = lane_result(lane, step) + k;

        value.bits[k] = scalar->kind == SCALAR_INTERVAL
                            ? float_to_bits((scalar->low + scalar->high) / 2, scalar->width)
                            : scalar_bits(scalar, width_of(type->scalar)).value;
    }
    map_at(lane->machine->job, data, step->inst->result)->pointer =
        job_copy(lane->machine->job, &value, 1, sizeof value);
}

static void free_candidate(struct candidate *candidate)
{
    attempt_free(&candidate->attempt);
    job_free(&candidate->harness.job);
    *candidate = (struct candidate){0};
}

static enum reduce_answer test(void *data, struct code code)
{
    struct reducing *reducing = data;
    const struct fault *fault = reducing->fault;
    struct candidate *candidate = &reducing->candidate;

    free_candidate(candidate);
    candidate->harness.subject = reducing->subject;
    candidate->harness.subject.code = code;
    candidate->attempt =
        (struct attempt){fault->auditor->device, &candidate->harness, &fault->input};
    if (!harness_build(&candidate->harness))
        return REDUCE_NO;

    const struct run *run = input_run(&candidate->attempt.run_job, candidate->harness.exe,
                                      candidate->harness.first_own_id, &fault->input, 1,
                                      (struct observer){note_value, true, &candidate->values});
    struct outputs outputs = outputs_of(run, 0);

    /* What a vendor gets should hold no mistake that they could point at. */
    if (fault->outcome == OUTCOME_DIFFERS &&
        (run->status != RUN_COMPLETE || (outputs.mistake && !reducing->has_mistake)))
        return REDUCE_NO;

    enum outcome outcome = attempt_with_run(&candidate->attempt, run);
    if (outcome == OUTCOME_STOPPED)
        return REDUCE_STOP;
    return outcome == fault->outcome && candidate->attempt.result.status == fault->result.status
               ? REDUCE_YES
               : REDUCE_NO;
}

static enum reduce_answer test_in_time(void *data, struct code code)
{
    return os_milliseconds() < ((struct reducing *)data)->deadline ? test(data, code) : REDUCE_STOP;
}

static bool value_of(void *data, ir_id id, uint64_t bits[IR_COMPONENT_LIMIT])
{
    const struct known_value *value =
        map_get(&((struct reducing *)data)->candidate.values, id).pointer;

    if (value)
        memcpy(bits, value->bits, sizeof value->bits);
    return value;
}

struct writing {
    const struct attempt *attempt;
    const char *title, *assembly;
    struct text *text;
};

static void write_reproducer(struct job *job, void *data)
{
    const struct writing *writing = data;
    const struct attempt *attempt = writing->attempt;
    uint32_t count = attempt->comparisons.count;
    struct workload_check *checks = JOB_NEW_ARRAY(job, struct workload_check, count + 1);

    for (uint32_t i = 0; i < count; i++)
        checks[i] = attempt->comparisons.items[i].check;
    reproducer_write(writing->text, &attempt->workload, checks, count, writing->title,
                     writing->assembly);
}

static const char *reproducer_of(struct reducing *reducing, const char *title, struct arena *arena)
{
    if (!title)
        return NULL;

    struct candidate *candidate = &reducing->candidate;
    struct spirv_complaint complaint;
    struct text text = {.arena = arena};
    struct writing writing = {&candidate->attempt, title,
                              reducing->fault->auditor->tools->disassemble(
                                  arena, candidate->harness.code, SPIRV_STYLE_INDENT, &complaint),
                              &text};

    return job_run(&candidate->attempt.job, write_reproducer, &writing) && !text.failed
               ? text_string(&text)
               : NULL;
}

/* With just the values that the last candidate has read. The original may have read far more. */
static struct input input_of(struct reducing *reducing, struct arena *arena)
{
    struct attempt *attempt = &reducing->candidate.attempt;
    struct input input = reducing->fault->input;

    input.fixed_count = 0;
    if (!input_freeze(&attempt->job, &input, attempt->run))
        return reducing->fault->input;

    size_t size = input.fixed_count * sizeof *input.fixed;
    void *copy = arena_allocate(arena, size);
    if (!copy)
        return reducing->fault->input;
    input.fixed = memcpy(copy, input.fixed, size);
    return input;
}

struct reproduction fault_reduce(const struct fault *fault, uint64_t deadline, const char *title,
                                 struct arena *arena)
{
    struct reducing reducing = {fault, fault->harness.subject, .has_mistake = true, deadline};
    const struct subject *subject = &reducing.subject;

    /* The least module needs the stores that show the fault. */
    if (subject->exposed_count) {
        reducing.subject.code = fault->harness.code;
        reducing.subject.exposed_count = 0;
    }

    struct reduction reduction = {subject->code,  subject->entry_point,
                                  subject->stage, fault->auditor->tools,
                                  test_in_time,   fault_hangs(fault) ? HANG_TEST_LIMIT : TEST_LIMIT,
                                  value_of,       fault->step ? fault->step->inst->result : 0,
                                  &reducing};
    struct reproduction reproduction = {subject->code, .input = fault->input};

    if (test(&reducing, subject->code) == REDUCE_YES) {
        reducing.has_mistake = outputs_of(reducing.candidate.attempt.run, 0).mistake;

        /* After an interrupt the device runs nothing more, and this one has to do. */
        reproduction.reproducer = reproducer_of(&reducing, title, arena);
        reproduction.reduced = reduce(&reduction, arena);
        if (title && !os_interrupted() && test(&reducing, reproduction.reduced) == REDUCE_YES) {
            reproduction.reproducer = reproducer_of(&reducing, title, arena);
            reproduction.input = input_of(&reducing, arena);
        }
    }
    free_candidate(&reducing.candidate);
    return reproduction;
}
