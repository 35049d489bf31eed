/* What depends on the stage that uses a shader: the values of its constants, the size of its
 * workgroup and its subgroups. */
#include "mend/steps.h"

#include "ir/analysis/contents.h"
#include "ir/analysis/workgroup.h"
#include "ir/preamble.h"

const struct mend_stage mend_any_stage = {0};

void mend_read_stage(struct mend_state *state)
{
    const struct mend_stage *stage = state->input->stage;
    const struct wgsl_pipeline *given = state->input->pipeline;

    state->pipeline.is_pending = !stage;
    if (!stage)
        return;
    state->pipeline.bindings = stage->bindings;
    state->pipeline.binding_count = stage->binding_count;
    if (!given || !given->value_count)
        return;

    struct pass_constant *constants =
        arena_allocate(state->arena, given->value_count * sizeof *constants);

    state->lacks_memory |= !constants;
    for (size_t i = 0; constants && i < given->value_count; i++) {
        const struct wgsl_override_value *value = &given->values[i];

        constants[i] = (struct pass_constant){value->id};
        memcpy(&constants[i].bits, value->bytes, MIN(value->size, sizeof constants->bits));
        state->pipeline.constant_count++;
    }
    state->pipeline.constants = constants;
}

void mend_await_stage(struct mend_state *state)
{
    state->result.awaits_pipeline |= !state->input->stage && !state->input->offline;
}

/* --- The workgroup --- */

static bool is_used(const struct mend_input *input, const struct ir_entry *entry)
{
    const char *name = input->stage && input->pipeline ? input->pipeline->entry_point : NULL;

    return (!input->stage || !input->stage->kind || input->stage->kind == entry->stage) &&
           (!name || !strcmp(name, entry->name));
}

static void read_workgroups(struct job *job, void *data)
{
    struct mend_state *state = data;
    struct shader *shader = &state->result.shader;
    struct ir_module *module = ir_lift(job, shader->words, shader->size);
    struct pass_request freeze = {.pipeline = &state->pipeline};
    size_t entry_count = 0;

    pass_set_add(&freeze.passes, pass_index_of_freeze());
    pass_walk(module, &freeze, JOB_NEW(job, struct pass_outcome));

    IR_FOR_EACH_ENTRY(entry, module)
        entry_count++;
    struct ir_builder b = ir_builder_for(module);
    struct ir_workgroup_sizes sizes = ir_workgroup_sizes_find(&b);
    struct workgroup *found = arena_allocate(state->arena, (entry_count + 1) * sizeof *found);

    if (!found)
        job_fail_memory(job);
    shader->workgroups = found;
    IR_FOR_EACH_ENTRY(entry, module) {
        if (!(entry.stage & IR_WORKGROUP_STAGES) || !is_used(state->input, &entry))
            continue;
        bool is_known =
            ir_workgroup_read(&b, &sizes, entry.function, found[shader->workgroup_count].size);

        shader->workgroup_count += is_known;
        if (!is_known || entry_count > 1)
            mend_await_stage(state);
    }
}

/* A malformed module has none, and is reported by whatever else lifts it. */
void mend_find_workgroups(struct mend_state *state)
{
    struct shader *shader = &state->result.shader;
    struct failure why;

    shader->workgroup_count = 0;
    if (code_stages((struct code){shader->words, shader->size}) & IR_WORKGROUP_STAGES &&
        !job_run_once(read_workgroups, state, &why))
        state->lacks_memory |= why.kind == FAILURE_MEMORY;
}

/* --- Subgroups --- */

void choose_subgroups(struct mend_state *state)
{
    const struct mend_stage *stage = state->input->stage;
    struct mend_subgroups *subgroups = &state->result.subgroups;
    const struct shader *shader = &state->result.shader;

    if (!state->plan->subgroup_rules.count)
        return;
    if (!stage || !stage->kind) {
        if (plan_may_set_subgroups(state->plan, shader))
            mend_await_stage(state);
        return;
    }
    subgroups->options = plan_select_subgroups(state->plan, shader, stage->kind);
    if (!subgroup_options_any_given(&subgroups->options))
        return;
    if (!state->plan->selects_workgroups)
        mend_find_workgroups(state);
    if (shader->workgroup_count)
        subgroups->workgroup = shader->workgroups[0];
    subgroups->always_vary = ir_raw_version(shader->words, shader->size) >= IR_VERSION(1, 6);

    struct ir_contents contents;

    ir_contents_gather(&contents, shader->words, shader->size);
    subgroups->has_cooperative_matrices =
        ir_contents_has_op(&contents, IR_OP(TypeCooperativeMatrixKHR)) ||
        ir_contents_has_op(&contents, IR_OP(TypeCooperativeMatrixNV));
}
