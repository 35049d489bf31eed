/* A variable's type is split into leaves: scalars, vectors, matrices and flat structures. Each leaf
 * gets one loop over all the elements of the arrays around it, flattened into one index. Invocation
 * i stores the elements i, i + n, i + 2n and so on, where n is the workgroup's size. */
#include "ir/builder/guards.h"

#include "ir/builder/flow.h"
#include "ir/preamble.h"

enum {
    DEPTH_LIMIT = 255,
    /* A structure with more parts is stored whole: their number can double with each level. */
    PART_LIMIT = 255,
};

struct zeroing {
    struct ir_builder *b;
    ir_id variable, invocation, invocations;
    uint32_t depth;
    struct step {
        ir_id member; /* a constant index, or 0 for an array */
        ir_id length; /* the array's, as a u32 */
    } path[DEPTH_LIMIT];
    ir_id indices[DEPTH_LIMIT];
};

static bool uses_vulkan_memory_model(const struct ir_builder *b)
{
    return ir_has_capability(b->module, SpvCapabilityVulkanMemoryModel);
}

static void zero_element(struct zeroing *z, ir_id type, ir_id number)
{
    struct ir_builder *b = z->b;
    uint32_t outermost = 0;

    while (outermost < z->depth && z->path[outermost].member)
        outermost++;
    for (uint32_t i = z->depth; i-- > 0;) {
        const struct step *step = &z->path[i];

        z->indices[i] = step->member ? step->member : number;
        if (!step->member && i > outermost) {
            z->indices[i] = ir_binary(b, IR_OP(UMod), number, step->length);
            number = ir_binary(b, IR_OP(UDiv), number, step->length);
        }
    }
    ir_id pointer = ir_access(b, z->variable, ir_list(z->indices, z->depth));
    /* In the Vulkan memory model, a barrier orders only non-private accesses. */
    const uint32_t store[] = {pointer, ir_null(b, type), SpvMemoryAccessNonPrivatePointerMask};
    ir_build(b, IR_OP(Store), 0, ir_list(store, uses_vulkan_memory_model(b) ? 3 : 2));
}

static ir_id product(struct ir_builder *b, ir_id x, ir_id y)
{
    uint64_t x_bits, y_bits;

    if (!ir_read_constant(b, x, 0, &x_bits))
        return ir_multiply(b, x, y);
    if (ir_read_constant(b, y, 0, &y_bits))
        return ir_u32(b, (uint32_t)(x_bits * y_bits));
    return x_bits == 1 ? y : ir_multiply(b, x, y);
}

static void zero_leaf(struct zeroing *z, ir_id type)
{
    struct ir_builder *b = z->b;
    ir_id count = ir_u32(b, 1);
    uint64_t elements, invocations = 1;

    for (uint32_t i = 0; i < z->depth; i++)
        count = z->path[i].member ? count : product(b, count, z->path[i].length);

    ir_read_constant(b, z->invocations, 0, &invocations);
    if (ir_read_constant(b, count, 0, &elements) && elements <= invocations) {
        struct ir_if has_element = ir_if(b, ir_binary(b, IR_OP(ULessThan), z->invocation, count));
        zero_element(z, type, z->invocation);
        ir_end_if(b, &has_element);
        return;
    }

    struct ir_construct loop;
    ir_id counter = ir_variable(b, ir_type(b, IR_U32, 1), 0);
    ir_store(b, counter, z->invocation);
    ir_loop(b, &loop);
    ir_id number = ir_load(b, counter);
    ir_break_unless(b, ir_binary(b, IR_OP(ULessThan), number, count));
    zero_element(z, type, number);
    ir_store(b, counter, ir_add(b, number, z->invocations));
    ir_end_loop(b, &loop, 0);
}

static bool is_aggregate(const struct ir_inst *type)
{
    return type->op == IR_OP(TypeArray) || type->op == IR_OP(TypeStruct);
}

/* The arrays and structures within a type, counted up to just past `limit`. */
static uint32_t count_parts(const struct ir_builder *b, const struct ir_inst *type, uint32_t limit)
{
    uint32_t count = 0, children = type->op == IR_OP(TypeArray) ? 1 : type->argument_count;

    for (uint32_t i = 0; i < children && count <= limit; i++) {
        const struct ir_inst *part = ir_def(b->module, type->arguments[i]);

        if (is_aggregate(part) && ++count <= limit)
            count += count_parts(b, part, limit - count);
    }
    return count;
}

static bool is_leaf(const struct ir_builder *b, const struct ir_inst *type)
{
    if (type->op != IR_OP(TypeStruct))
        return !is_aggregate(type);

    uint32_t parts = count_parts(b, type, PART_LIMIT);
    return !parts || parts > PART_LIMIT;
}

static void zero_type(struct zeroing *z, ir_id type)
{
    struct ir_builder *b = z->b;
    const struct ir_inst *declaration = ir_def(b->module, type);
    bool is_array = declaration->op == IR_OP(TypeArray);

    if (is_leaf(b, declaration)) {
        zero_leaf(z, type);
        return;
    }
    if (z->depth == DEPTH_LIMIT)
        ir_fail(b->module, declaration, FAILURE_LIMIT, "is nested more than %d deep", DEPTH_LIMIT);

    struct step *step = &z->path[z->depth++];
    if (is_array) {
        uint32_t length = ir_element_count(b, type);
        *step = (struct step){.length = length ? ir_u32(b, length)
                                               : ir_convert(b, IR_U32, declaration->arguments[1])};
        zero_type(z, declaration->arguments[0]);
    }
    for (uint32_t i = 0; !is_array && i < declaration->argument_count; i++) {
        *step = (struct step){.member = ir_u32(b, i)};
        zero_type(z, declaration->arguments[i]);
    }
    z->depth--;
}

void ir_zero_workgroup(struct ir_builder *b, struct ir_list variables, ir_id invocation,
                       ir_id invocations)
{
    struct zeroing z = {.b = b, .invocation = invocation, .invocations = invocations};
    uint32_t semantics = ir_barrier_semantics(b->module, SpvMemorySemanticsWorkgroupMemoryMask);

    if (!variables.count)
        return;
    for (size_t i = 0; i < variables.count; i++) {
        z.variable = variables.words[i];
        zero_type(&z, ir_pointee(b, z.variable));
    }
    ir_id scope = ir_u32(b, SpvScopeWorkgroup);
    ir_build(b, IR_OP(ControlBarrier), 0, IR_LIST(scope, scope, ir_u32(b, semantics)));
}
