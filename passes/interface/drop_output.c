/* A shading rate from the shader hangs RDNA4 under older RADV, and one game writes a sample mask
 * that it expects to be ignored. https://gitlab.freedesktop.org/mesa/mesa/-/issues/14812
 *
 * The output becomes a Private variable, so a shader that reads it still gets what it wrote. A
 * block loses the member: no later stage has either built-in in a matching input block. */
#include "ir/analysis/pointers.h"
#include "ir/analysis/type_traits.h"
#include "ir/analysis/uses.h"
#include "ir/preamble.h"
#include "passes/pass.h"

enum { SHADING_RATE = 1 << 0, SAMPLE_MASK = 1 << 1 };

/* What takes the place of a block's member. */
struct stand_in {
    ir_id variable;
    uint32_t member;
    uint32_t position; /* of the member's index in a path: 1 in an array of blocks, else 0 */
};

struct dropping {
    struct ir_builder *b;
    uint32_t choices;
    struct map stand_ins; /* by the block's variable */
    struct map blocks;    /* the types that lose a member, with its number plus one */
    bool has_dropped_rate;
};

static const struct ir_decoration *chosen_built_in(const struct dropping *d, ir_id target)
{
    IR_FOR_EACH_DECORATION(decoration, d->b->module, target) {
        if (decoration->kind != SpvDecorationBuiltIn)
            continue;
        uint32_t built_in = ir_decoration_value(d->b->module, decoration);
        if ((built_in == SpvBuiltInPrimitiveShadingRateKHR && d->choices & SHADING_RATE) ||
            (built_in == SpvBuiltInSampleMask && d->choices & SAMPLE_MASK))
            return decoration;
    }
    return NULL;
}

/* The names go too, since they are a built-in's. */
static void strip_decorations(struct ir_module *module, ir_id target)
{
    IR_FOR_EACH_DECORATION(decoration, module, target)
        ir_remove(module, decoration->inst);
}

/* Lists `local` wherever `output` is listed, if the version asks for that. */
static void list_instead(struct ir_module *module, ir_id output, ir_id local)
{
    IR_FOR_EACH_USE(use, module, output) {
        if (use->inst->op != IR_OP(EntryPoint))
            continue;
        struct ir_entry entry = ir_entry_after(module, use->inst->previous);
        if (local == output)
            ir_entry_unlist(module, &entry, output);
        ir_entry_list(module, &entry, local);
    }
}

static void make_private(struct ir_builder *b, const struct ir_inst *pointer)
{
    IR_FOR_EACH_USE(use, b->module, pointer->result) {
        ir_op op = use->inst->op;

        if (op == IR_OP(FunctionCall) || op == IR_OP(Phi) || op == IR_OP(Select))
            ir_fail(b->module, use->inst, FAILURE_UNSUPPORTED, "takes a pointer to the output");
    }
    ir_set_type(b->module, pointer,
                ir_pointer_type(b, SpvStorageClassPrivate, ir_pointee(b, pointer->type)));
}

static void drop_variable(struct ir_builder *b, const struct ir_inst *variable)
{
    strip_decorations(b->module, variable->result);
    make_private(b, variable);
    ir_set_argument(b->module, variable, 0, SpvStorageClassPrivate);
    list_instead(b->module, variable->result, variable->result);
}

static void add_stand_in(struct dropping *d, const struct ir_inst *variable, ir_id block,
                         uint32_t member)
{
    struct ir_builder *b = d->b;
    const struct ir_inst *outer = ir_def(b->module, ir_pointee(b, variable->type));
    struct stand_in stand_in = {.member = member, .position = outer->op == IR_OP(TypeArray)};
    ir_id type = ir_element_type(b, block, member);

    if (stand_in.position)
        type = ir_intern(b, IR_OP(TypeArray), 0, IR_LIST(type, outer->arguments[1]));
    stand_in.variable = ir_global_variable(b, SpvStorageClassPrivate, type, 0);
    list_instead(b->module, variable->result, stand_in.variable);
    map_at(b->job, &d->stand_ins, variable->result)->pointer =
        job_copy(b->job, &stand_in, 1, sizeof stand_in);
}

static bool drop_from(struct dropping *d, const struct ir_inst *variable)
{
    struct ir_builder *b = d->b;
    ir_id block = ir_type_under_arrays(b, ir_pointee(b, variable->type))->result;
    const struct ir_decoration *member = chosen_built_in(d, block);
    const struct ir_decoration *built_in = member ? member : chosen_built_in(d, variable->result);

    if (!built_in)
        return false;
    d->has_dropped_rate |= ir_decoration_value(b->module, built_in) != SpvBuiltInSampleMask;
    if (member && member->member >= ir_element_count(b, block))
        ir_fail(b->module, member->inst, FAILURE_MALFORMED, "names no member of a block");
    if (member)
        map_at(b->job, &d->blocks, block)->number = member->member + 1;
    if (member && ir_element_count(b, block) > 1)
        add_stand_in(d, variable, block, member->member);
    else
        drop_variable(b, variable);
    return true;
}

/* Leads a chain to the dropped member's stand-in, or to a later member's new number. */
static void redirect_chain(struct dropping *d, const struct ir_inst *chain)
{
    struct ir_builder *b = d->b;
    struct ir_access_path path;

    ir_trace_pointer(b, chain->result, &path);
    const struct stand_in *stand_in = map_get(&d->stand_ins, path.root->result).pointer;
    uint32_t inherited = path.count - (chain->argument_count - 1);

    if (!stand_in || stand_in->position < inherited || stand_in->position >= path.count)
        return;
    uint32_t position = stand_in->position, member = ir_picked_member(b, path.indices[position]);

    if (member > stand_in->member) {
        ir_set_argument(b->module, chain, 1 + position - inherited, ir_u32(b, member - 1));
    } else if (member == stand_in->member) {
        struct ir_list head =
            ir_join(b->module, IR_LIST(stand_in->variable), ir_list(path.indices, position));
        struct ir_list tail = ir_list(path.indices + position + 1, path.count - position - 1);

        ir_set_operation(b->module, chain, chain->op, ir_join(b->module, head, tail));
    }
}

static bool loses_member(const struct dropping *d, ir_id type)
{
    ir_id block = ir_type_under_arrays(d->b, type)->result;
    return map_get(&d->blocks, block).number && ir_element_count(d->b, block) > 1;
}

static void follow_pointers(struct dropping *d, const struct ir_inst *inst)
{
    struct ir_builder *b = d->b;
    ir_id moved = inst->op == IR_OP(CopyMemory) ? ir_pointee(b, inst->arguments[0]) : inst->type;

    if (loses_member(d, moved) && inst->op != IR_OP(ConstantNull))
        ir_fail(b->module, inst, FAILURE_UNSUPPORTED, "takes the output's block as a whole");
    if ((!ir_is_access_chain(inst) && inst->op != IR_OP(CopyObject)) ||
        ir_storage_of(b, inst->type) != SpvStorageClassOutput)
        return;
    redirect_chain(d, inst);
    if (ir_storage_of(b, inst->arguments[0]) == SpvStorageClassPrivate)
        make_private(b, inst);
}

static void remove_member(struct ir_module *module, const struct ir_inst *block, uint32_t member)
{
    if (block->argument_count == 1) {
        strip_decorations(module, block->result);
        return;
    }
    IR_FOR_EACH_DECORATION(decoration, module, block->result) {
        const struct ir_inst *inst = decoration->inst;

        if (decoration->member == IR_WHOLE || decoration->member < member)
            continue;
        if (decoration->member > member)
            ir_insert(module, inst, inst->op, 0, 0,
                      ir_join(module, IR_LIST(block->result, decoration->member - 1),
                              ir_arguments_from(inst, 2)));
        ir_remove(module, inst);
    }
    ir_set_operation(
        module, block, IR_OP(TypeStruct),
        ir_join(module, ir_list(block->arguments, member), ir_arguments_from(block, member + 1)));
}

static bool has_shading_rate(struct ir_module *module)
{
    IR_FOR_EACH_IN(inst, module, IR_GLOBALS) {
        IR_FOR_EACH_DECORATION(decoration, module, inst->result) {
            if (decoration->kind != SpvDecorationBuiltIn)
                continue;
            uint32_t built_in = ir_decoration_value(module, decoration);
            if (built_in == SpvBuiltInShadingRateKHR ||
                built_in == SpvBuiltInPrimitiveShadingRateKHR)
                return true;
        }
    }
    return false;
}

static void remove_shading_rate_capability(struct ir_module *module)
{
    ir_remove_capability(module, SpvCapabilityFragmentShadingRateKHR);
    ir_add_capability(module, SpvCapabilityShader); /* which it implied */
    IR_FOR_EACH_IN(inst, module, IR_EXTENSIONS) {
        if (inst->op == IR_OP(Extension) &&
            !strcmp(ir_string(module, inst, 0), "SPV_KHR_fragment_shading_rate"))
            ir_remove(module, inst);
    }
}

static bool drop_outputs(struct pass_context *pass)
{
    struct dropping d = {.b = pass->builder, .choices = pass->value->number};
    struct ir_module *module = d.b->module;
    bool changed = false;

    IR_FOR_EACH_IN(inst, module, IR_GLOBALS) {
        if (inst->op == IR_OP(Variable) && inst->arguments[0] == SpvStorageClassOutput)
            changed |= drop_from(&d, inst);
    }
    if (!changed)
        return false;

    IR_FOR_EACH_IN(inst, module, IR_GLOBALS)
        follow_pointers(&d, inst);
    IR_FOR_EACH_IN(inst, module, IR_FUNCTIONS)
        follow_pointers(&d, inst);
    IR_FOR_EACH_IN(inst, module, IR_GLOBALS) {
        uint32_t member = (uint32_t)map_get(&d.blocks, inst->result).number;

        if (member)
            remove_member(module, inst, member - 1);
    }
    if (d.has_dropped_rate && !has_shading_rate(module))
        remove_shading_rate_capability(module);
    return true;
}

const struct pass pass_drop_output = {
    .name = "drop-output",
    .summary = "Removes the output of the primitive's shading rate, or of the sample mask.",
    .class = PASS_ALTERING,
    .stages = IR_STAGE_VERTEX | IR_STAGE_GEOMETRY | IR_STAGE_MESH | IR_STAGE_FRAGMENT,
    .parameter =
        {
            .kind = PASS_PARAMETER_CHOICES,
            .summary = "the outputs",
            .fallback = "shading-rate",
            .choices = {"shading-rate", "sample-mask"},
        },
    .run = drop_outputs,
};
