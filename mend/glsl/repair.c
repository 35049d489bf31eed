/* What glslang gets wrong, in some of its versions. */
#include "mend/glsl/steps.h"

#include "ir/analysis/calls.h"
#include "ir/analysis/pointers.h"
#include "ir/analysis/type_traits.h"
#include "ir/analysis/uses.h"

/* --- Sampled images --- */

/* It joins an image and a sampler before it evaluates the other arguments, which may branch. The
 * two must be joined in the block that uses them. */
static void join_in_each_block(struct ir_builder *b)
{
    IR_FOR_EACH_IN(inst, b->module, IR_FUNCTIONS) {
        if (inst->op != IR_OP(SampledImage))
            continue;
        IR_FOR_EACH_USE(use, b->module, inst->result) {
            if (!use->certain || !use->inst->parent || use->inst->parent == inst->parent)
                continue;
            ir_place_before(b, use->inst);
            ir_id copy = ir_build(b, inst->op, inst->type, ir_arguments_from(inst, 0));
            ir_set_argument(b->module, use->inst, use->index, copy);
        }
    }
}

/* --- Mesh outputs --- */

/* `places` has each member's new index, or IR_WHOLE for one that goes. */
static void move_members(struct ir_builder *b, ir_id variable, ir_id block, const uint32_t *places)
{
    IR_FOR_EACH_DECORATION(decoration, b->module, block) {
        if (decoration->member == IR_WHOLE)
            continue;
        if (places[decoration->member] == IR_WHOLE)
            ir_remove(b->module, decoration->inst);
        else
            ir_set_argument(b->module, decoration->inst, 1, places[decoration->member]);
    }
    IR_FOR_EACH_USE(use, b->module, variable) {
        if (ir_is_access_chain(use->inst) && use->inst->argument_count > 2) {
            uint32_t place = places[ir_picked_member(b, use->inst->arguments[2])];
            ir_set_argument(b->module, use->inst, 2, ir_u32(b, place));
        }
    }
}

/* A mesh shader's blocks come with every built-in that glslang knows, and those need capabilities
 * even if nothing touches them. */
static void trim_mesh_outputs(struct ir_builder *b)
{
    IR_FOR_EACH_IN(global, b->module, IR_GLOBALS) {
        if (global->op != IR_OP(Variable) || global->arguments[0] != SpvStorageClassOutput)
            continue;
        const struct ir_inst *block = ir_type_under_arrays(b, ir_pointee(b, global->result));
        uint32_t *places = JOB_NEW_ARRAY(b->job, uint32_t, block->argument_count + 1);
        ir_id_list kept = {0};

        if (!ir_find_member_decoration(b->module, block->result, 0, SpvDecorationBuiltIn))
            continue;
        for (uint32_t i = 0; i < block->argument_count; i++) {
            bool stays = glsl_is_member_used(b, global->result, true, i) ||
                         (!i && !ir_is_used(b->module, global->result));

            places[i] = stays ? kept.count : IR_WHOLE;
            if (stays)
                VECTOR_PUSH(b->job, &kept, block->arguments[i]);
        }
        move_members(b, global->result, block->result, places);
        ir_set_operation(b->module, block, block->op, ir_list(kept.items, kept.count));
    }
}

/* --- Layouts. It gives a variable the type of a buffer's array, stride and all, if the two have
 * the same length: VUID-StandaloneSpirv-None-10684. --- */

struct plain_copies {
    struct ir_builder *b;
    struct ir_type_traits traits; /* which also limits the depth */
    struct map by_id;
};

/* A type or a constant, without any layout. */
static ir_id plain(struct plain_copies *copies, ir_id id)
{
    struct ir_builder *b = copies->b;
    const struct ir_inst *inst = ir_def(b->module, id);
    ir_id copy = (ir_id)map_get(&copies->by_id, id).number;

    if (copy || !(ir_type_traits_of(b, &copies->traits, id) & IR_TYPE_HAS_LAYOUT))
        return copy ? copy : id;

    uint32_t *parts = JOB_NEW_ARRAY(b->job, uint32_t, inst->argument_count + 1);
    for (uint32_t i = 0; i < inst->argument_count; i++)
        parts[i] = plain(copies, inst->arguments[i]);

    ir_id type = inst->type ? plain(copies, inst->type) : 0;
    copy = ir_intern(b, inst->op, type, ir_list(parts, inst->argument_count));
    map_at(b->job, &copies->by_id, id)->number = copy;
    return copy;
}

static bool forbids_layout(const struct ir_builder *b, const struct ir_inst *pointer)
{
    SpvStorageClass storage = pointer->arguments[0];

    if (storage == SpvStorageClassWorkgroup)
        return !ir_has_capability(b->module, SpvCapabilityWorkgroupMemoryExplicitLayoutKHR);
    return (storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate) &&
           b->module->version > IR_VERSION(1, 4);
}

/* Values keep their types, and are converted on their way to and from such memory. */
static void convert_access(struct plain_copies *copies, const struct ir_inst *inst)
{
    struct ir_builder *b = copies->b;
    bool is_load = inst->op == IR_OP(Load);

    if (inst->op == IR_OP(Variable) && inst->argument_count > 1 && forbids_layout(b, inst))
        ir_set_argument(b->module, inst, 1, plain(copies, inst->arguments[1]));
    if (!is_load && inst->op != IR_OP(Store))
        return;

    ir_id stored = ir_pointee(b, inst->arguments[0]);
    if (stored == (is_load ? inst : ir_def(b->module, inst->arguments[1]))->type)
        return;
    ir_place_before(b, inst);
    if (is_load) {
        ir_id value = ir_build(b, inst->op, stored, ir_arguments_from(inst, 0));
        ir_set_operation(b->module, inst, IR_OP(CopyLogical), IR_LIST(value));
    } else {
        ir_id value = ir_build(b, IR_OP(CopyLogical), stored, IR_LIST(inst->arguments[1]));
        ir_set_argument(b->module, inst, 1, value);
    }
}

static void remove_forbidden_layouts(struct ir_builder *b)
{
    struct plain_copies copies = {b};

    IR_FOR_EACH_IN(inst, b->module, IR_GLOBALS) {
        if (inst->op == IR_OP(TypePointer) && forbids_layout(b, inst))
            ir_set_argument(b->module, inst, 1, plain(&copies, inst->arguments[1]));
    }
    IR_FOR_EACH(inst, &b->module->markers[IR_GLOBALS], &b->module->markers[IR_GRAPHS])
        convert_access(&copies, inst);
}

void glsl_repair(struct ir_builder *b)
{
    join_in_each_block(b);
    if (ir_stages(b->module) == IR_STAGE_MESH)
        trim_mesh_outputs(b);
    remove_forbidden_layouts(b);
}
