/* Arm's and Qualcomm's drivers and SwiftShader mishandle images and samplers that are passed to a
 * function. Each function that takes one is copied for each global that it is given, and names that
 * global itself. https://crbug.com/387000529
 *
 * Callers are treated before what they call, so that a handle that is only passed on is known too.
 */
#include "base/hash.h"
#include "ir/analysis/functions.h"
#include "ir/analysis/pointers.h"
#include "ir/analysis/type_traits.h"
#include "ir/analysis/uses.h"
#include "passes/pass.h"
#include "passes/replace.h"
#include "passes/shared/clone.h"
#include "passes/shared/growth.h"

/* Whether a call still goes to the original of a function that takes handles. */
enum { UNUSED = 1, USED };

struct specialization {
    const struct ir_inst *function, *copy;
    const struct binding *bindings;
    size_t size;
};

struct inliner {
    struct pass_context *pass;
    struct map candidates, specializations;
    ir_inst_list waiting;
    size_t word_limit;
    bool changed;
};

static bool leads_to_handle(struct ir_builder *b, ir_id id)
{
    return ir_is_handle(
        b, ir_storage_of(b, id) == SpvStorageClassUniformConstant ? ir_pointee(b, id) : id);
}

static bool takes_handle(void *builder, ir_id type)
{
    return leads_to_handle(builder, type);
}

/* The global that a handle or a pointer to one comes from. There is none for one that a phi or a
 * select picks. */
static struct binding trace_handle(struct ir_builder *b, ir_id handle, ir_id *index)
{
    struct ir_access_path path;

    ir_trace_pointer(b, handle, &path);
    bool non_uniform = path.non_uniform || ir_is_non_uniform(b, path.root->result);
    if (path.root->op == IR_OP(Load))
        ir_trace_pointer(b, path.root->arguments[0], &path);
    if (path.root->op != IR_OP(Variable) ||
        path.root->arguments[0] != SpvStorageClassUniformConstant || path.count > 1)
        return (struct binding){0};

    /* A constant index is built into the copy. As a parameter it would be dynamic, which needs a
     * feature such as shaderSampledImageArrayDynamicIndexing. */
    const struct ir_inst *picked = ir_def(b->module, path.count ? path.indices[0] : 0);
    *index = picked->result;
    if (!picked->parent)
        return (struct binding){.global = path.root->result, .index = picked->result};
    return (struct binding){.global = path.root->result,
                            .index_type = picked->type,
                            .non_uniform = non_uniform || path.non_uniform};
}

static bool is_same(const void *value, const void *key)
{
    const struct specialization *x = value, *y = key;
    return x->function == y->function && x->size == y->size &&
           !memcmp(x->bindings, y->bindings, x->size);
}

/* NULL if the module has no room for another copy. */
static const struct ir_inst *find_copy(struct inliner *in, struct specialization wanted)
{
    struct ir_builder *b = in->pass->builder;
    uint64_t hash = hash_mix(hash_bytes(wanted.bindings, wanted.size), wanted.function->result);
    const struct specialization *known =
        map_find(&in->specializations, hash, is_same, &wanted).pointer;

    if (known)
        return known->copy;
    if (b->module->word_count > in->word_limit) {
        pass_refuse(in->pass, "more copies of functions would make the module too large");
        return NULL;
    }
    wanted.copy = clone_function(b->module, wanted.function, wanted.bindings);
    void *kept = job_copy(b->job, &wanted, 1, sizeof wanted);
    map_intern(b->job, &in->specializations, hash, is_same, &wanted)->pointer = kept;
    VECTOR_PUSH(b->job, &in->waiting, wanted.copy);
    in->changed = true;
    return wanted.copy;
}

/* Says whether the call now goes to a copy. */
static bool specialize_call(struct inliner *in, const struct ir_inst *call)
{
    struct ir_builder *b = in->pass->builder;
    const struct ir_inst *function = ir_def(b->module, call->arguments[0]);
    VECTOR(struct binding) bindings = {0};
    VECTOR(ir_id) arguments = {0};
    bool binds = false;

    IR_FOR_EACH_PARAMETER(parameter, function) {
        ir_id argument = ir_argument(b, call, 1 + bindings.count), index = 0;
        struct binding binding = leads_to_handle(b, parameter->type)
                                     ? trace_handle(b, argument, &index)
                                     : (struct binding){0};

        VECTOR_PUSH(b->job, &bindings, binding);
        if (!binding.global || binding.index_type)
            VECTOR_PUSH(b->job, &arguments, binding.global ? index : argument);
        binds |= binding.global != 0;
    }
    const struct specialization wanted = {.function = function,
                                          .bindings = bindings.items,
                                          .size = bindings.count * sizeof *bindings.items};
    const struct ir_inst *copy = binds ? find_copy(in, wanted) : NULL;
    if (copy)
        ir_set_operation(
            b->module, call, IR_OP(FunctionCall),
            ir_join(b->module, IR_LIST(copy->result), ir_list(arguments.items, arguments.count)));
    return copy;
}

static void treat_call(struct inliner *in, const struct ir_inst *call)
{
    ir_id callee = call->arguments[0];
    uintptr_t state = map_get(&in->candidates, callee).number;

    if (state && !specialize_call(in, call) && state == UNUSED) {
        map_at(in->pass->builder->job, &in->candidates, callee)->number = USED;
        VECTOR_PUSH(in->pass->builder->job, &in->waiting,
                    ir_def(in->pass->builder->module, callee));
    }
}

/* An element of an array that was loaded whole is loaded by itself instead. */
static bool treat_extract(struct ir_builder *b, const struct ir_inst *extract)
{
    const struct ir_inst *above = extract->previous;
    ir_id index = 0, array = trace_handle(b, extract->arguments[0], &index).global;

    if (!array || index || extract->argument_count != 2)
        return false;
    ir_place_before(b, extract);
    ir_id element = ir_access(b, array, IR_LIST(ir_u32(b, extract->arguments[1])));
    pass_replace(b, above, extract, ir_load(b, element));
    return true;
}

static void specialize_calls_in(struct inliner *in, const struct ir_inst *function)
{
    IR_FOR_EACH(inst, function, ir_function_end(function)) {
        if (inst->op == IR_OP(FunctionCall))
            treat_call(in, inst);
        else if (inst->op == IR_OP(CompositeExtract) && ir_is_handle(in->pass->builder, inst->type))
            in->changed |= treat_extract(in->pass->builder, inst);
    }
}

static bool is_used(struct ir_module *module, ir_id value)
{
    IR_FOR_EACH_USE(use, module, value) {
        if (use->inst->section == IR_FUNCTIONS)
            return true;
    }
    return false;
}

/* Removes the originals that nothing calls any more, and the loads of handles that were passed. */
static void remove_leftovers(struct inliner *in, const ir_inst_list *candidates)
{
    struct ir_module *module = in->pass->builder->module;

    VECTOR_FOR_EACH(const struct ir_inst *const, function, candidates) {
        if (map_get(&in->candidates, (*function)->result).number == USED)
            continue;
        IR_FOR_EACH(inst, (*function)->previous, ir_function_end(*function)->next)
            ir_remove(module, inst);
    }
    IR_FOR_EACH_IN(inst, module, IR_FUNCTIONS) {
        if (inst->op == IR_OP(Load) && ir_is_handle(in->pass->builder, inst->type) &&
            !is_used(module, inst->result))
            ir_remove(module, inst);
    }
}

static bool inline_handles(struct pass_context *pass)
{
    struct ir_builder *b = pass->builder;
    ir_inst_list candidates = ir_functions_taking(b, takes_handle, b);
    struct inliner in = {
        .pass = pass,
        .word_limit = growth_limit(b->module),
    };

    if (!candidates.count)
        return false;
    VECTOR_FOR_EACH(const struct ir_inst *const, function, &candidates)
        map_at(b->job, &in.candidates, (*function)->result)->number = UNUSED;
    IR_FOR_EACH_IN(inst, b->module, IR_FUNCTIONS) {
        if (inst->op == IR_OP(Function) && !map_get(&in.candidates, inst->result).number)
            VECTOR_PUSH(b->job, &in.waiting, inst);
    }
    for (uint32_t i = 0; i < in.waiting.count; i++)
        specialize_calls_in(&in, in.waiting.items[i]);
    if (in.changed)
        remove_leftovers(&in, &candidates);
    return in.changed;
}

const struct pass pass_handle_args_inline = {
    .name = "handle-args-inline",
    .summary = "Copies a function that takes images or samplers, once for each that it is given.",
    .class = PASS_EXACT,
    .triggers = {IR_OP(TypeImage), IR_OP(TypeSampler)},
    .run = inline_handles,
};
