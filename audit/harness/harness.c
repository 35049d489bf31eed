#include "audit/harness/harness.h"

#include "audit/reference/operations/operation.h"
#include "base/hash.h"
#include "ir/decorations.h"
#include "passes/walk.h"

static struct ir_entry find_entry(struct ir_module *module, const struct subject *subject)
{
    IR_FOR_EACH_ENTRY(entry, module) {
        if (entry.stage == subject->stage && !strcmp(entry.name, subject->entry_point))
            return entry;
    }
    job_fail(module->job, FAILURE_UNSUPPORTED, "the entry point is gone");
}

/* Emitting puts each global above its users, as the reference needs them. */
static void load(struct harness *harness, struct ir_module *module)
{
    if (module->edited)
        module = code_lift(module->job, code_emit(module, &module->job->arena));
    harness->exe = executable_load(module, find_entry(module, &harness->subject),
                                   harness->subject.specialization);
}

/* --- Outputs that only a log can bring back --- */

/* A block may name these without their capabilities, as long as nothing touches them. */
static bool may_read_member(struct ir_module *module, ir_id block, uint32_t member)
{
    uint32_t built_in = ir_decoration_or(module, block, member, SpvDecorationBuiltIn, NO_BUILT_IN);

    return built_in == SpvBuiltInClipDistance ? ir_has_capability(module, SpvCapabilityClipDistance)
           : built_in == SpvBuiltInCullDistance
               ? ir_has_capability(module, SpvCapabilityCullDistance)
               : true;
}

/* A variable, or a member of its structure. */
struct output {
    ir_id variable;
    uint32_t member; /* or IR_WHOLE */
    uint64_t key;    /* the same in a variant, however that declares it */
};

typedef VECTOR(struct output) output_list;

static struct output output_of(struct ir_builder *b, ir_id variable, uint32_t member)
{
    ir_id holder = member == IR_WHOLE ? variable : ir_pointee(b, variable);
    uint32_t key[] = {
        ir_decoration_or(b->module, holder, member, SpvDecorationBuiltIn, UINT32_MAX),
        ir_decoration_or(b->module, holder, member, SpvDecorationLocation, UINT32_MAX),
        ir_decoration_or(b->module, holder, member, SpvDecorationComponent, 0),
    };

    if (key[0] == UINT32_MAX && key[1] == UINT32_MAX) {
        key[1] = ir_decoration_or(b->module, variable, IR_WHOLE, SpvDecorationLocation, UINT32_MAX);
        key[2] = member;
    }
    return (struct output){variable, member, hash_bytes(key, sizeof key)};
}

/* `wants_all` is for a variant, whose model says what may be read. */
static output_list outputs_of_entry(struct ir_builder *b, struct ir_entry entry, bool wants_all)
{
    output_list outputs = {0};

    for (uint32_t i = entry.first_variable; i < entry.inst->argument_count; i++) {
        ir_id variable = entry.inst->arguments[i];
        const struct ir_inst *type = ir_def(b->module, ir_pointee(b, variable));

        if (ir_storage_of(b, variable) != SpvStorageClassOutput)
            continue;
        if (type->op != IR_OP(TypeStruct))
            VECTOR_PUSH(b->job, &outputs, output_of(b, variable, IR_WHOLE));
        for (uint32_t k = 0; type->op == IR_OP(TypeStruct) && k < type->argument_count; k++) {
            if (wants_all || may_read_member(b->module, type->result, k))
                VECTOR_PUSH(b->job, &outputs, output_of(b, variable, k));
        }
    }
    return outputs;
}

/* A variant's log must be laid out as its model's. */
static output_list in_order_of(struct job *job, output_list ordered, output_list own)
{
    struct map by_key = {0};

    VECTOR_FOR_EACH(struct output, output, &own)
        map_at(job, &by_key, output->key)->pointer = output;
    VECTOR_FOR_EACH(struct output, output, &ordered) {
        const struct output *same = map_get(&by_key, output->key).pointer;

        if (!same)
            job_fail(job, FAILURE_UNSUPPORTED, "it lacks an output of its model");
        *output = *same;
    }
    return ordered;
}

static void log_vertex_outputs(struct log_writer *log, output_list outputs)
{
    struct ir_builder *b = log->b;
    const struct ir_inst *function = ir_def(b->module, log->entry.function);

    IR_FOR_EACH(inst, function, ir_function_end(function)) {
        if (inst->op != IR_OP(Return))
            continue;
        ir_place_before(b, inst);
        VECTOR_FOR_EACH(const struct output, output, &outputs) {
            ir_id turn = ir_u32(b, 0), pointer = output->variable;

            if (output->member != IR_WHOLE)
                pointer = ir_access(b, pointer, IR_LIST(ir_u32(b, output->member)));
            log_value(log, ir_load(b, pointer), turn, (struct log_entry){LOG_OUTPUT, .turns = 1});
        }
    }
}

static void log_control(struct log_writer *log, ir_id type)
{
    struct ir_builder *b = log->b;

    ir_place_after(b, ir_first_block(ir_def(b->module, log->entry.function)));

    ir_id constant = ir_number_like(b, type, ir_scalar_of(b, type) == IR_BOOL ? 1 : 77);
    log_value(log, constant, ir_u32(b, 0), (struct log_entry){LOG_CONTROL, .turns = 1});
}

/* A value keeps only its last turn, since a counter would need arithmetic that no control tests. */
static void log_exposed_values(struct log_writer *log, const struct subject *subject)
{
    struct ir_builder *b = log->b;
    struct map controlled = {0};

    for (uint32_t i = 0; i < subject->exposed_count; i++) {
        const struct ir_inst *inst = ir_def(b->module, subject->exposed[i]);

        if (!inst->parent || !inst->type)
            job_fail(b->job, FAILURE_UNSUPPORTED, "an exposed value is gone");

        ir_id type = ir_scalar_of(b, inst->type) ? inst->type : ir_element_type(b, inst->type, 0);
        if (ir_scalar_of(b, type) && !map_at(b->job, &controlled, type)->number++)
            log_control(log, type);
        ir_place_after(b, inst);
        log_value(log, inst->result, ir_u32(b, 0),
                  (struct log_entry){LOG_VALUE, .turns = 1, .probe = i});
    }
}

static void log_outputs(struct harness *harness, struct ir_module *module, struct ir_builder *model)
{
    const struct subject *subject = &harness->subject;
    struct ir_builder b = ir_builder_for(module);
    struct ir_entry entry = find_entry(module, subject);

    /* Only an executable knows the size of a specialized workgroup. */
    uint32_t lanes =
        subject->stage == IR_STAGE_COMPUTE
            ? executable_lane_count(executable_load(module, entry, subject->specialization))
            : VERTEX_COUNT;
    struct log_writer log = log_begin(&b, entry, lanes);
    if (subject->stage == IR_STAGE_VERTEX) {
        output_list outputs = outputs_of_entry(&b, log.entry, harness->like);

        if (harness->like)
            outputs = in_order_of(
                b.job, outputs_of_entry(model, find_entry(model->module, subject), false), outputs);
        log_vertex_outputs(&log, outputs);
    }
    log_exposed_values(&log, subject);
    harness->output_log = log_end(&log);

    /* The log's stores must not meet a fault that the shader's own cannot. */
    if (subject->stage == IR_STAGE_FRAGMENT)
        pass_walk_alone(module, (unsigned)pass_find("demote-before-writes"), (struct pass_value){0},
                        &pass_offline_device);
}

/* --- Probes --- */

static bool has_numbers(const struct type *type)
{
    return type->scalar ||
           (type_is_composite(type) && type->length && has_numbers(type_part(type, 0).type));
}

bool harness_can_probe(const struct harness *harness, const struct step *step)
{
    SpvStorageClass storage = step->operands[0].type->storage;

    if (harness_owns(harness, step) || step->inst->op == IR_OP(Variable))
        return false;
    if (step->inst->op == IR_OP(Store))
        return has_numbers(step->operands[1].type) &&
               (storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate ||
                storage == SpvStorageClassOutput || storage == SpvStorageClassWorkgroup);
    return step->operation->traits & DECIDES || has_numbers(step->result.type);
}

/* The first of a branch's blocks that comes after this one, or 0. */
static uint32_t next_target(const struct step *branch, uint32_t block)
{
    uint32_t next = 0;

    for (uint32_t i = 1; i < branch->operand_count; i++) {
        uint32_t target = branch->operands[i].target;

        if (target > block && (!next || target < next))
            next = target;
    }
    return next;
}

/* The condition's entry is followed by a marker for each target, in the order of the blocks. */
static void probe_branch(struct log_writer *log, const struct executable *exe,
                         const struct step *step, struct log_entry like)
{
    struct ir_builder *b = log->b;
    const struct ir_inst *branch = step->inst;
    ir_id last_turn = log_counter(log);

    ir_place_before(b, branch);

    ir_id turn = log_next_turn(log, like.turns);
    log_value(log, branch->arguments[0], turn, like);
    ir_store(b, last_turn, like.turns > 1 ? ir_with_bits(b, IR_OP(IAdd), turn, 1) : ir_u32(b, 1));

    like.kind = LOG_MARKER;
    like.turns++;
    for (uint32_t block = next_target(step, 0); block; block = next_target(step, block)) {
        ir_place_after(b, ir_def(b->module, exe->blocks.items[block].label));

        ir_id marker = ir_u32(b, 1);
        log_value(log, marker, ir_load(b, last_turn), like);
    }
}

static ir_id load_by_copy(struct ir_builder *b, const struct ir_inst *access)
{
    ir_id copy = ir_variable(b, ir_pointee(b, access->arguments[0]), 0);
    struct ir_list source =
        access->result ? ir_arguments_from(access, 0) : ir_list(access->arguments, 1);

    ir_build(b, IR_OP(CopyMemory), 0, ir_join(b->module, IR_LIST(copy), source));
    return ir_load(b, copy);
}

static void add_probes(struct harness *harness)
{
    const struct executable *exe = harness->exe;
    struct ir_builder b = ir_builder_for(exe->module);
    struct log_writer log = log_begin(&b, exe->entry, executable_lane_count(exe));

    log.avoids_select = harness->has_indirect_probes;
    for (uint32_t i = 0; i < harness->probe_count; i++) {
        const struct step *step = &exe->steps.items[harness->probes[i].step];
        const struct ir_inst *inst = step->inst;
        struct log_entry like = {.turns = harness->probes[i].turns, .probe = i};

        if (ir_is_terminator(inst)) {
            probe_branch(&log, exe, step, like);
            continue;
        }
        ir_place_after(&b, inst);

        bool by_copy =
            harness->probes[i].by_copy || (harness->has_indirect_probes && !inst->result);
        ir_id value = by_copy        ? load_by_copy(&b, inst)
                      : inst->result ? inst->result
                                     : ir_load(&b, inst->arguments[0]);
        log_value(&log, value, log_next_turn(&log, like.turns), like);
    }
    harness->probe_log = log_end(&log);
}

/* --- Bindings --- */

/* The variable of `model` with a resource's binding, which after a trip through GLSL has another
 * id.
 */
static ir_id counterpart(struct ir_builder *model, struct ir_module *module,
                         const struct resource *resource)
{
    struct ir_binding wanted, at;
    ir_id found = 0;

    if (!ir_binding_of(module, resource->variable, &wanted))
        return 0;
    IR_FOR_EACH_IN(global, model->module, IR_GLOBALS) {
        if (ir_binding_of(model->module, global->result, &at) && at.set == wanted.set &&
            at.binding == wanted.binding &&
            ir_descriptor_of(model, global) == resource->descriptor &&
            (!found || global->result == resource->variable))
            found = global->result;
    }
    return found;
}

/* The same for a descriptor in a harness of the same subject, or of a variant of it. */
static uint32_t binding_of(const struct harness *harness, struct ir_builder *original,
                           const struct resource *resource)
{
    const struct harness *model = harness->like ? harness->like : harness;
    bool is_own = resource->variable >= harness->first_own_id;
    ir_id variable = harness->like && !is_own
                         ? counterpart(original, harness->exe->module, resource)
                         : resource->variable;
    uint32_t binding = 0;

    VECTOR_FOR_EACH(const struct resource, other, &model->exe->resources) {
        if (harness->like && is_own ? other->variable >= model->first_own_id
                                    : other->variable == variable)
            return binding;
        binding += other->descriptor != IR_DESCRIPTOR_NONE;
    }
    return UINT32_MAX;
}

static void set_decoration(struct ir_module *module, ir_id variable, SpvDecoration kind,
                           uint32_t value)
{
    const struct ir_decoration *found = ir_find_decoration(module, variable, kind);

    if (found)
        ir_set_argument(module, found->inst, (uint32_t)(found->operands - found->inst->arguments),
                        value);
}

/* glslang leaves these out. Declared, they show whether the device has the feature. */
static const SpvCapability dynamic_indexing[IR_DESCRIPTOR_COUNT] = {
    [IR_DESCRIPTOR_SAMPLER] = SpvCapabilitySampledImageArrayDynamicIndexing,
    [IR_DESCRIPTOR_COMBINED_IMAGE_SAMPLER] = SpvCapabilitySampledImageArrayDynamicIndexing,
    [IR_DESCRIPTOR_SAMPLED_IMAGE] = SpvCapabilitySampledImageArrayDynamicIndexing,
    [IR_DESCRIPTOR_STORAGE_IMAGE] = SpvCapabilityStorageImageArrayDynamicIndexing,
    [IR_DESCRIPTOR_UNIFORM_BUFFER] = SpvCapabilityUniformBufferArrayDynamicIndexing,
    [IR_DESCRIPTOR_STORAGE_BUFFER] = SpvCapabilityStorageBufferArrayDynamicIndexing,
};

static void number_bindings(struct harness *harness, struct ir_builder *model)
{
    struct ir_module *module = harness->exe->module;

    VECTOR_FOR_EACH(const struct resource, resource, &harness->exe->resources) {
        uint32_t binding = binding_of(harness, model, resource);

        if (!resource->descriptor)
            continue;
        if (binding == UINT32_MAX)
            job_fail(module->job, FAILURE_UNSUPPORTED, "it has a descriptor that its model lacks");
        if (resource->uses & USE_INDEXED && dynamic_indexing[resource->descriptor])
            ir_add_capability(module, dynamic_indexing[resource->descriptor]);
        set_decoration(module, resource->variable, SpvDecorationDescriptorSet, 0);
        set_decoration(module, resource->variable, SpvDecorationBinding, binding);
    }
}

static void build(struct job *job, void *data)
{
    struct harness *harness = data;
    struct ir_module *module = code_lift(job, harness->subject.code);
    struct ir_builder model = {0};

    if (harness->like)
        model = ir_builder_for(code_lift(job, harness->like->subject.code));
    harness->first_own_id = module->bound;
    if (harness->subject.stage == IR_STAGE_VERTEX || harness->subject.exposed_count)
        log_outputs(harness, module, &model);
    load(harness, module);
    if (harness->probe_count) {
        add_probes(harness);
        load(harness, harness->exe->module);
    }
    number_bindings(harness, &model);
    harness->code = code_emit(harness->exe->module, &job->arena);
    if (harness->subject.stage == IR_STAGE_FRAGMENT)
        harness_build_partner(harness);
}

bool harness_build(struct harness *harness)
{
    return job_run(&harness->job, build, harness);
}
