/* An interface is compared as a set of facts, in words that do not depend on how a compiler has
 * arranged its variables and types. Each side must declare the facts that the other relies on. */
#include "mend/glsl/steps.h"

#include "base/hash.h"
#include "base/text.h"
#include "base/vector.h"
#include "ir/analysis/pointers.h"
#include "ir/analysis/resources.h"
#include "ir/analysis/type_traits.h"
#include "ir/analysis/uses.h"
#include "ir/analysis/workgroup.h"

#include <inttypes.h>

/* Types can nest without end, and double at each level. */
enum { DEPTH_LIMIT = 64, STEP_LIMIT = 1 << 20 };

struct fact {
    const char *subject; /* for the message */
    uint64_t hash;       /* of the subject and what holds of it */
};

struct interface {
    struct ir_builder *b;
    struct ir_entry entry;
    bool is_original;
    uint32_t steps;

    struct text detail; /* of the next fact */
    struct map declared;
    VECTOR(struct fact) relied_on;
};

static void add_fact(struct interface *in, const char *subject, bool is_relied_on)
{
    struct job *job = in->b->job;
    uint64_t hash = hash_mix(hash_bytes(subject, strlen(subject)),
                             hash_bytes(text_string(&in->detail), in->detail.length));

    if (in->detail.failed)
        job_fail_memory(job);
    in->detail.length = 0;
    map_at(job, &in->declared, hash)->number = true;
    if (is_relied_on)
        VECTOR_PUSH(job, &in->relied_on, (struct fact){subject, hash});
}

static void take_step(struct interface *in, unsigned depth)
{
    if (depth > DEPTH_LIMIT || ++in->steps > STEP_LIMIT)
        job_fail(in->b->job, FAILURE_LIMIT, "its interface is too large to compare");
}

static bool has(const struct interface *in, ir_id target, uint32_t member, SpvDecoration kind)
{
    return ir_find_member_decoration(in->b->module, target, member, kind);
}

static bool is_array(const struct ir_inst *type)
{
    return type->op == IR_OP(TypeArray) || type->op == IR_OP(TypeRuntimeArray);
}

/* --- Constants --- */

static void describe_constant(struct interface *in, ir_id id)
{
    const struct ir_inst *constant = ir_def(in->b->module, id);
    uint64_t bits;

    if (ir_read_constant(in->b, id, 0, &bits))
        text_format(&in->detail, " %" PRIu64, bits);
    else if (has(in, id, IR_WHOLE, SpvDecorationSpecId))
        text_format(&in->detail, " id %u",
                    ir_decoration_or(in->b->module, id, IR_WHOLE, SpvDecorationSpecId, 0));
    else
        text_format(&in->detail, " %s", ir_op_name(constant->op));
}

static void add_specialization_constant(struct interface *in, const struct ir_inst *constant)
{
    uint32_t id =
        ir_decoration_or(in->b->module, constant->result, IR_WHOLE, SpvDecorationSpecId, 0);

    text_format(&in->detail, "%s %u", ir_op_name(constant->op),
                ir_width(ir_scalar_of(in->b, constant->type)));
    for (uint32_t i = 0; i < constant->argument_count; i++)
        text_format(&in->detail, " %u", constant->arguments[i]);
    add_fact(in, job_format(in->b->job, "specialization constant %u", id),
             !in->is_original || ir_is_used(in->b->module, constant->result));
}

/* --- Memory --- */

/* A place in a block, and the member whose decorations lay out the matrices there. */
struct place {
    bool has_layout; /* false until a block is entered */
    uint32_t offset;
    ir_id structure;
    uint32_t member;
};

/* Structures leave no trace but their members' offsets. */
static void describe_type(struct interface *in, ir_id id, struct place at, unsigned depth)
{
    const struct ir_inst *type = ir_def(in->b->module, id);

    take_step(in, depth);
    if (type->op == IR_OP(TypeStruct)) {
        at.has_layout |= has(in, id, IR_WHOLE, SpvDecorationBlock) ||
                         has(in, id, IR_WHOLE, SpvDecorationBufferBlock);
        for (uint32_t i = 0; i < type->argument_count; i++) {
            uint32_t offset =
                at.offset + ir_decoration_or(in->b->module, id, i, SpvDecorationOffset, 0);
            describe_type(in, type->arguments[i], (struct place){at.has_layout, offset, id, i},
                          depth + 1);
        }
        return;
    }
    text_format(&in->detail, " %s at %u", ir_op_name(type->op), at.has_layout ? at.offset : 0);
    at.offset = 0;
    if (type->op == IR_OP(TypeArray))
        describe_constant(in, type->arguments[1]);
    if (at.has_layout && is_array(type))
        text_format(&in->detail, " stride %u",
                    ir_decoration_or(in->b->module, id, IR_WHOLE, SpvDecorationArrayStride, 0));
    if (at.has_layout && type->op == IR_OP(TypeMatrix))
        text_format(
            &in->detail, " stride %u, rows %u",
            ir_decoration_or(in->b->module, at.structure, at.member, SpvDecorationMatrixStride, 0),
            has(in, at.structure, at.member, SpvDecorationRowMajor));
    if (type->op == IR_OP(TypeImage))
        /* Vulkan ignores Depth, and only a storage image needs a format. */
        text_format(&in->detail, " %u %u %u %u %u", type->arguments[1], type->arguments[3],
                    type->arguments[4], type->arguments[5],
                    type->arguments[5] == 2 ? type->arguments[6] : 0);
    if (type->op == IR_OP(TypeMatrix))
        text_format(&in->detail, " columns %u", type->arguments[1]);

    if (is_array(type) || type->op == IR_OP(TypeMatrix) || type->op == IR_OP(TypeImage) ||
        type->op == IR_OP(TypeSampledImage))
        describe_type(in, type->arguments[0], at, depth + 1);
    text_format(&in->detail, " %u x %u;", ir_components(in->b, id), ir_scalar_of(in->b, id));
}

/* Whether the variable has the decoration, or every member of its block. */
static bool has_throughout(const struct interface *in, ir_id variable, SpvDecoration kind)
{
    const struct ir_inst *block = ir_type_under_arrays(in->b, ir_pointee(in->b, variable));
    bool all = block->op == IR_OP(TypeStruct);

    for (uint32_t i = 0; all && i < block->argument_count; i++)
        all = has(in, block->result, i, kind);
    return all || has(in, variable, IR_WHOLE, kind);
}

static void add_resource(struct interface *in, const struct ir_inst *variable, struct ir_binding at)
{
    const char *subject = job_format(in->b->job, "set %u, binding %u", at.set, at.binding);
    enum ir_descriptor descriptor = ir_descriptor_of(in->b, variable);
    bool is_used = ir_is_used(in->b->module, variable->result);
    ir_id id = variable->result;

    text_format(
        &in->detail, "%u %u", descriptor,
        ir_decoration_or(in->b->module, id, IR_WHOLE, SpvDecorationInputAttachmentIndex, 0));
    describe_type(in, ir_pointee(in->b, id), (struct place){0}, 0);
    add_fact(in, subject, is_used);

    /* A stage may need a feature to write. */
    if (descriptor != IR_DESCRIPTOR_UNIFORM_BUFFER &&
        has_throughout(in, id, SpvDecorationNonWritable))
        add_fact(in, job_format(in->b->job, "the read-only %s", subject),
                 is_used && in->is_original && in->entry.stage != IR_STAGE_COMPUTE);
    if (descriptor != IR_DESCRIPTOR_UNIFORM_BUFFER &&
        (has_throughout(in, id, SpvDecorationCoherent) ||
         has_throughout(in, id, SpvDecorationVolatile)))
        add_fact(in, job_format(in->b->job, "the coherent %s", subject),
                 is_used && in->is_original);
}

/* Memory without a binding that others see: the application, other stages, other variables. */
static void add_memory(struct interface *in, const struct ir_inst *variable)
{
    SpvStorageClass storage = variable->arguments[0];
    ir_id type = ir_pointee(in->b, variable->result);
    bool is_used = ir_is_used(in->b->module, variable->result);
    bool is_block = has(in, type, IR_WHOLE, SpvDecorationBlock);

    if (storage == SpvStorageClassWorkgroup && variable->argument_count > 1)
        add_fact(in, "the zeroing of workgroup memory", is_used);
    if (storage == SpvStorageClassPrivate || (storage == SpvStorageClassWorkgroup && !is_block))
        return;
    describe_type(in, type, (struct place){storage == SpvStorageClassPushConstant}, 0);
    add_fact(in,
             storage == SpvStorageClassPushConstant
                 ? "the push constants"
                 : job_format(in->b->job, "the memory of storage class %u", storage),
             is_used);
}

/* SPIRV-Cross wraps what is no block in one, and only through a block can GLSL reach a buffer. */
static void add_buffer_reference(struct interface *in, ir_id pointee)
{
    describe_type(in, pointee, (struct place){true}, 0);
    add_fact(in, "the layout behind a buffer address",
             !in->is_original && has(in, pointee, IR_WHOLE, SpvDecorationBlock));
}

static void add_access(struct interface *in, const struct ir_inst *inst)
{
    uint32_t access = glsl_memory_access(inst);

    if (!(access & (SpvMemoryAccessNonPrivatePointerMask | SpvMemoryAccessVolatileMask)))
        return;
    SpvStorageClass storage = ir_storage_of(in->b, inst->arguments[0]);
    if (storage == SpvStorageClassUniform)
        storage = SpvStorageClassStorageBuffer;
    text_format(&in->detail, "%u", storage);
    add_fact(
        in, "a coherent or volatile access",
        in->is_original && storage != SpvStorageClassFunction &&
            storage != SpvStorageClassPrivate && storage != SpvStorageClassOutput &&
            (storage != SpvStorageClassWorkgroup || access & SpvMemoryAccessNonPrivatePointerMask));
}

static void add_atomic_comparison(struct interface *in, const struct ir_inst *inst)
{
    text_format(&in->detail, "%u", ir_scalar_of(in->b, inst->type));
    add_fact(in, job_format(in->b->job, "the sign of an %s", ir_op_name(inst->op)), true);
}

/* --- Stage inputs and outputs --- */

enum qualifier_use { FOR_ALL, FOR_FRAGMENT_INPUTS, FOR_OUTPUTS, FOR_CAPTURED_OUTPUTS };

static const struct {
    SpvDecoration kind;
    enum qualifier_use use;
    bool skips_built_ins; /* on which it goes without saying */
} qualifiers[] = {
    {SpvDecorationComponent, FOR_ALL},
    {SpvDecorationPatch, FOR_ALL, true},
    {SpvDecorationPerPrimitiveEXT, FOR_ALL, true},
    {SpvDecorationPerViewNV, FOR_ALL},
    {SpvDecorationPerTaskNV, FOR_ALL},
    {SpvDecorationFlat, FOR_FRAGMENT_INPUTS, true},
    {SpvDecorationNoPerspective, FOR_FRAGMENT_INPUTS},
    {SpvDecorationCentroid, FOR_FRAGMENT_INPUTS},
    {SpvDecorationSample, FOR_FRAGMENT_INPUTS},
    {SpvDecorationPerVertexKHR, FOR_FRAGMENT_INPUTS},
    {SpvDecorationExplicitInterpAMD, FOR_FRAGMENT_INPUTS},
    {SpvDecorationIndex, FOR_OUTPUTS},
    {SpvDecorationInvariant, FOR_OUTPUTS},
    {SpvDecorationStream, FOR_OUTPUTS},
    {SpvDecorationXfbBuffer, FOR_CAPTURED_OUTPUTS},
    {SpvDecorationXfbStride, FOR_CAPTURED_OUTPUTS},
    {SpvDecorationOffset, FOR_CAPTURED_OUTPUTS},
};

/* A variable, or a member of its block. */
struct varying {
    ir_id variable, block;
    uint32_t member;
    bool is_output;
};

static bool varying_has(const struct interface *in, const struct varying *v, SpvDecoration kind)
{
    return has(in, v->block, v->member, kind) || has(in, v->variable, IR_WHOLE, kind);
}

static uint32_t varying_value(const struct interface *in, const struct varying *v,
                              SpvDecoration kind)
{
    return ir_decoration_or(in->b->module, v->block, v->member, kind,
                            ir_decoration_or(in->b->module, v->variable, IR_WHOLE, kind, 0));
}

static void describe_qualifiers(struct interface *in, const struct varying *v)
{
    const bool applies[] = {
        [FOR_ALL] = true,
        [FOR_FRAGMENT_INPUTS] = !v->is_output && in->entry.stage == IR_STAGE_FRAGMENT,
        [FOR_OUTPUTS] = v->is_output,
        [FOR_CAPTURED_OUTPUTS] = v->is_output && varying_has(in, v, SpvDecorationOffset) &&
                                 varying_has(in, v, SpvDecorationXfbBuffer),
    };
    bool is_built_in = varying_has(in, v, SpvDecorationBuiltIn);

    for (size_t i = 0; i < COUNT_OF(qualifiers); i++) {
        if (applies[qualifiers[i].use] && !(is_built_in && qualifiers[i].skips_built_ins))
            text_format(&in->detail, " %u", varying_value(in, v, qualifiers[i].kind));
    }
}

/* Vulkan, "Location and Component Assignment". Returns the next location. */
static uint32_t add_locations(struct interface *in, const struct varying *v, ir_id type,
                              uint32_t location, unsigned depth)
{
    struct ir_builder *b = in->b;
    enum ir_scalar scalar = ir_scalar_of(b, type);

    take_step(in, depth);
    if (scalar == IR_OTHER) {
        for (uint32_t i = 0; i < MAX(ir_element_count(b, type), 1); i++)
            location = add_locations(in, v, ir_element_type(b, type, i), location, depth + 1);
        return location;
    }
    text_format(&in->detail, "%u x %u", ir_components(b, type), scalar);
    describe_qualifiers(in, v);
    add_fact(
        in,
        job_format(b->job, "the %s at location %u", v->is_output ? "output" : "input", location),
        true);
    return location + 1 + (ir_width(scalar) * ir_components(b, type) > 128);
}

/* An input that the original only loads may go, unless it turns on sample shading. */
static void add_built_in(struct interface *in, const struct varying *v, ir_id type, bool is_used)
{
    uint32_t built_in = varying_value(in, v, SpvDecorationBuiltIn);
    bool shades_samples = built_in == SpvBuiltInSampleId || built_in == SpvBuiltInSamplePosition;

    if (v->is_output && (built_in == SpvBuiltInClipDistance || built_in == SpvBuiltInCullDistance))
        text_format(&in->detail, "%u", ir_element_count(in->b, type));
    describe_qualifiers(in, v);
    add_fact(
        in,
        job_format(in->b->job, "the built-in %s %u", v->is_output ? "output" : "input", built_in),
        shades_samples || (is_used && (v->is_output || !in->is_original)));
}

/* Whether it has an element for each vertex or primitive, which takes no locations. */
static bool is_arrayed(const struct interface *in, ir_id variable, bool is_output)
{
    uint32_t stages =
        IR_STAGE_TESSELLATION_CONTROL |
        (is_output ? IR_STAGE_MESH : IR_STAGE_TESSELLATION_EVALUATION | IR_STAGE_GEOMETRY);

    return is_array(ir_def(in->b->module, ir_pointee(in->b, variable))) &&
           (has_throughout(in, variable, SpvDecorationPerVertexKHR) ||
            (in->entry.stage & stages && !has_throughout(in, variable, SpvDecorationPatch)));
}

static void add_varyings(struct interface *in, const struct ir_inst *variable)
{
    struct varying v = {variable->result,
                        .is_output = variable->arguments[0] == SpvStorageClassOutput};
    bool arrayed = is_arrayed(in, v.variable, v.is_output);
    ir_id type = ir_pointee(in->b, v.variable);
    uint32_t location = varying_value(in, &v, SpvDecorationLocation);

    if (arrayed)
        type = ir_element_type(in->b, type, 0);
    if (ir_def(in->b->module, type)->op == IR_OP(TypeStruct))
        v.block = type;
    for (; v.member < (v.block ? ir_element_count(in->b, v.block) : 1); v.member++) {
        ir_id part = v.block ? ir_element_type(in->b, v.block, v.member) : type;

        location =
            ir_decoration_or(in->b->module, v.block, v.member, SpvDecorationLocation, location);
        if (varying_has(in, &v, SpvDecorationBuiltIn))
            add_built_in(in, &v, part,
                         v.block ? glsl_is_member_used(in->b, v.variable, arrayed, v.member)
                                 : ir_is_used(in->b->module, v.variable));
        else
            location = add_locations(in, &v, part, location, 0);
    }
}

/* --- Execution modes --- */

static void add_workgroup_size(struct interface *in)
{
    struct ir_workgroup_sizes sizes = ir_workgroup_sizes_find(in->b);
    const struct ir_inst *built_in = ir_def(in->b->module, sizes.built_in);
    const struct ir_inst *mode = map_get(&sizes.modes, in->entry.function).pointer;

    for (uint32_t axis = 0; axis < 3; axis++) {
        if (sizes.built_in)
            describe_constant(in, ir_argument(in->b, built_in, axis));
        else if (mode && mode->op == IR_OP(ExecutionModeId))
            describe_constant(in, mode->arguments[2 + axis]);
        else if (mode)
            text_format(&in->detail, " %u", mode->arguments[2 + axis]);
    }
    add_fact(in, "the workgroup size", true);
}

/* Modes with ids are the workgroup's size, or else have been restored. */
static void add_mode(struct interface *in, const struct ir_inst *mode)
{
    uint32_t kind = mode->arguments[1];

    if (mode->arguments[0] != in->entry.function || mode->op == IR_OP(ExecutionModeId) ||
        kind == SpvExecutionModeLocalSize ||
        (kind == SpvExecutionModeInvocations && ir_argument(in->b, mode, 2) == 1))
        return;
    for (uint32_t i = 2; i < mode->argument_count; i++)
        text_format(&in->detail, " %u", mode->arguments[i]);
    add_fact(in, job_format(in->b->job, "execution mode %u", kind), true);
}

/* --- The whole --- */

static void add_global(struct interface *in, const struct ir_inst *global)
{
    struct ir_binding binding;

    if (has(in, global->result, IR_WHOLE, SpvDecorationSpecId))
        add_specialization_constant(in, global);
    if (global->op == IR_OP(TypePointer) &&
        global->arguments[0] == SpvStorageClassPhysicalStorageBuffer)
        add_buffer_reference(in, global->arguments[1]);
    if (global->op != IR_OP(Variable) || global->arguments[0] == SpvStorageClassInput ||
        global->arguments[0] == SpvStorageClassOutput)
        return;
    if (ir_binding_of(in->b->module, global->result, &binding))
        add_resource(in, global, binding);
    else
        add_memory(in, global);
}

static struct interface interface_of(struct glsl_shader shader, bool is_original)
{
    struct ir_module *module = shader.b->module;
    struct interface in = {shader.b, shader.entry, is_original, .detail = {&module->job->arena}};
    const struct ir_inst *entry = shader.entry.inst;

    text_format(&in.detail, "%u %s", entry->arguments[0], shader.entry.name);
    add_fact(&in, "the entry point", true);
    IR_FOR_EACH_IN(model, module, IR_MEMORY_MODEL)
        text_format(&in.detail, "%u", model->arguments[1] == SpvMemoryModelVulkan);
    add_fact(&in, "the memory model", true);
    if (shader.entry.stage & IR_WORKGROUP_STAGES)
        add_workgroup_size(&in);
    IR_FOR_EACH_IN(mode, module, IR_EXECUTION_MODES)
        add_mode(&in, mode);
    for (uint32_t i = shader.entry.first_variable; i < entry->argument_count; i++) {
        SpvStorageClass storage = ir_storage_of(shader.b, entry->arguments[i]);

        if (storage == SpvStorageClassInput || storage == SpvStorageClassOutput)
            add_varyings(&in, ir_def(module, entry->arguments[i]));
    }
    IR_FOR_EACH_IN(global, module, IR_GLOBALS)
        add_global(&in, global);
    IR_FOR_EACH_IN(inst, module, IR_FUNCTIONS) {
        add_access(&in, inst);
        if (glsl_is_atomic_comparison(inst))
            add_atomic_comparison(&in, inst);
    }
    return in;
}

static void check_facts(const struct interface *relying, const struct interface *other,
                        const char *verb)
{
    VECTOR_FOR_EACH(const struct fact, fact, &relying->relied_on) {
        if (!map_get(&other->declared, fact->hash).number)
            job_fail(relying->b->job, FAILURE_UNSUPPORTED, "GLSL would %s %s", verb, fact->subject);
    }
}

void glsl_compare(struct glsl_shader original, struct glsl_shader result)
{
    struct interface before = interface_of(original, true), after = interface_of(result, false);

    check_facts(&before, &after, "not keep");
    check_facts(&after, &before, "add or change");
}
