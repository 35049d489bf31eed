#include "audit/fault.h"

#include "mend/validity.h"

#include <stdlib.h>

struct symptom symptom_of(const struct attempt *attempt, const struct comparison *comparison)
{
    return (struct symptom){comparison->check, comparison->cell ? comparison->cell->type : IR_U8,
                            workload_read(&comparison->check, attempt->results), !comparison->cell};
}

bool fault_can_store(const struct fault *fault)
{
    const struct audit_device_facts *facts = audit_device_facts(fault->auditor->device);
    enum ir_stage stage = fault->harness.subject.stage;

    return stage == IR_STAGE_COMPUTE ||
           (stage == IR_STAGE_VERTEX ? facts->stores_in_vertex_stage
                                     : facts->stores_in_fragment_stage);
}

struct search fault_search(const struct auditor *auditor, const struct harness *harness,
                           uint64_t seed)
{
    const struct audit_device_facts *facts = audit_device_facts(auditor->device);
    struct input_limits limits = {
        MAX(facts->subgroup_size, 1), MIN(facts->limits.maxUniformBufferRange, 1 << 16),
        facts->limits.subTexelPrecisionBits, facts->filters_32_bit_floats};

    return (struct search){harness->exe, harness->first_own_id, limits, seed,
                           .first = harness->subject.first_input};
}

static bool agrees_on_fresh_inputs(const struct fault *fault, const struct harness *variant)
{
    struct search search = fault_search(fault->auditor, &fault->harness, ~fault->auditor->seed);
    bool agrees = true;

    while (agrees && search_next(&search)) {
        struct attempt attempt = {fault->auditor->device, &fault->harness, &search.input, variant};

        agrees =
            !search.is_worth_comparing || attempt_with_run(&attempt, search.run) <= OUTCOME_AGREES;
        attempt_free(&attempt);
    }
    search_free(&search);
    return agrees;
}

bool fault_is_cured_by(const struct fault *fault, struct code variant, bool on_fresh_inputs)
{
    struct harness harness = {fault->harness.subject, .like = &fault->harness};
    struct attempt attempt = {fault->auditor->device, &fault->harness, &fault->input, &harness};
    struct spirv_complaint complaint;

    harness.subject.code = variant;

    bool is_cured =
        harness_build(&harness) && !audit_device_lacks(attempt.device, workload_code_of(variant)) &&
        validity_of(fault->auditor->tools->validate, harness.code, &complaint) != SPIRV_INVALID &&
        attempt_run(&attempt, (struct observer){0}) <= OUTCOME_AGREES && !attempt.result.status &&
        (!on_fresh_inputs || agrees_on_fresh_inputs(fault, &harness));
    attempt_free(&attempt);
    job_free(&harness.job);
    return is_cured;
}

void fault_free(struct fault *fault)
{
    if (!fault)
        return;
    search_free(&fault->search);
    job_free(&fault->harness.job);
    free(fault);
}
