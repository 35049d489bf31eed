/* Qualcomm's driver mishandles the load of one component of a vector in a uniform buffer, but
 * loads whole vectors correctly. https://crbug.com/452350626 */
#include "ir/analysis/pointers.h"
#include "ir/analysis/resources.h"
#include "ir/analysis/type_traits.h"
#include "passes/pass.h"

enum { POINTER, MEMORY_ACCESS };

/* With robustBufferAccess, a load may count as out of bounds if another less than 16 bytes away is
 * (Vulkan, "Robust Buffer Access"). So a load may grow to 16 bytes. A wider one could leave the
 * bound range, and turn a component that was in bounds into zero. */
enum { ROBUST_BITS = 128 };

struct state {
    struct ir_type_traits traits;
    struct map kinds; /* by variable, since a block may have thousands of decorations to search */
};

static bool is_uniform_buffer(struct ir_builder *b, struct state *state,
                              const struct ir_inst *variable)
{
    uintptr_t *kind = &map_at(b->job, &state->kinds, variable->result)->number;

    if (!*kind)
        *kind = ir_descriptor_of(b, variable);
    return *kind == IR_DESCRIPTOR_UNIFORM_BUFFER;
}

/* Whether the path ends in a vector whose components lie close together, and can be extracted. */
static bool ends_in_compact_vector(struct ir_builder *b, struct state *state,
                                   const struct ir_access_path *path)
{
    ir_id outer = path->count > 1 ? ir_path_type(b, path, path->count - 2) : 0;
    ir_id vector = outer ? ir_indexed_type(b, outer, path->indices[path->count - 2]) : 0;
    uint32_t components = ir_components(b, vector);

    if (components == 1 || components * ir_width(ir_scalar_of(b, vector)) > ROBUST_BITS ||
        ir_type_traits_of(b, &state->traits, vector) & IR_TYPE_IS_RESTRICTED)
        return false;
    return ir_def(b->module, outer)->op != IR_OP(TypeMatrix) ||
           !ir_path_decoration(b, path, SpvDecorationRowMajor);
}

static bool is_plain(const struct ir_inst *load)
{
    return load->argument_count <= MEMORY_ACCESS ||
           !(load->arguments[MEMORY_ACCESS] &
             (SpvMemoryAccessVolatileMask | SpvMemoryAccessAlignedMask));
}

static ir_id rewrite_load(struct pass_context *pass, const struct ir_inst *load)
{
    struct ir_builder *b = pass->builder;
    struct ir_access_path path;
    uint64_t component;

    if (!is_plain(load) || !ir_trace_pointer(b, load->arguments[POINTER], &path))
        return PASS_KEEP;
    struct state *state = pass_state(pass, sizeof *state);
    if (!ends_in_compact_vector(b, state, &path) || !is_uniform_buffer(b, state, path.root))
        return PASS_KEEP;

    ir_id index = path.indices[path.count - 1], pointer = ir_path_pointer(b, &path, path.count - 1);
    ir_id vector =
        ir_build(b, IR_OP(Load), ir_pointee(b, pointer),
                 ir_join(b->module, IR_LIST(pointer), ir_arguments_from(load, MEMORY_ACCESS)));
    if (ir_read_constant(b, index, 0, &component) && component < ir_components(b, vector))
        return ir_extract(b, vector, (uint32_t)component);
    return ir_build(b, IR_OP(VectorExtractDynamic), load->type, IR_LIST(vector, index));
}

/* Few loads are both of these and many are either, so one branch tests the two. */
static inline bool may_load_component(const struct ir_module *module, const struct ir_inst *load)
{
    const struct ir_inst *pointer = ir_def(module, ir_def(module, load->arguments[POINTER])->type);
    bool is_uniform =
        pointer->op == IR_OP(TypePointer) && pointer->arguments[0] == SpvStorageClassUniform;
    bool is_no_vector = ir_def(module, load->type)->op != IR_OP(TypeVector);

    return is_uniform & is_no_vector;
}

static const struct ir_inst *find_load(const struct ir_module *module, struct ir_op_search *search)
{
    return ir_find_if(module, search, may_load_component);
}

const struct pass pass_uniform_vector_load = {
    .name = "uniform-vector-load",
    .summary = "Loads a whole vector from a uniform buffer where one component is wanted.",
    .class = PASS_EXACT,
    .triggers = {IR_OP(Load)},
    .find = find_load,
    .rewrite = rewrite_load,
};
