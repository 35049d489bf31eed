/* Reads of built-in inputs. The function gets the whole scalar or vector, even where the shader
 * reads one component. Of an array it gets one element at a time. */
#include "config/rules/built_in_inputs.h"
#include "ir/analysis/pointers.h"
#include "mend/polyfill/site.h"
#include "passes/shared/built_ins.h"

static bool is_copy(const struct site *site)
{
    return site->inst->op == IR_OP(CopyMemory);
}

static ir_id source_of(const struct site *site)
{
    return site->inst->arguments[is_copy(site)];
}

/* Returns how many of the path's indices lead to the function's value. */
static uint32_t trace(const struct site *site, struct ir_access_path *path)
{
    ir_trace_pointer(site->b, source_of(site), path);
    return path->count - (path->count &&
                          ir_components(site->b, ir_path_type(site->b, path, path->count - 1)) > 1);
}

static ir_id value_type(const struct site *site)
{
    struct ir_access_path path;
    uint32_t count = trace(site, &path);

    return ir_path_type(site->b, &path, count);
}

static bool describe(struct site *site)
{
    struct ir_builder *b = site->b;

    if (ir_storage_of(b, source_of(site)) != SpvStorageClassInput ||
        built_in_at(b, source_of(site)) != built_in_inputs[site->polyfill->input - 1].built_in)
        return false;
    ir_id type = value_type(site);
    site->variant = site_variant(site, type, type);
    return true;
}

/* A function that does not need the original value may leave it out. */
static const char *match(struct site *site)
{
    const struct wgsl_signature *signature = site->signature;
    const struct wgsl_type *type = site_type_of(site->b, value_type(site));
    bool fits = polyfill_takes_as(signature->result, type) && signature->operand_count <= 1 &&
                (!signature->operand_count || polyfill_takes_as(signature->operands[0], type));

    return fits ? NULL : "its signature has another type than the input";
}

/* A load keeps its memory operands, since some inputs are volatile. */
static void pass_operands(const struct site *site, ir_id *arguments)
{
    struct ir_builder *b = site->b;
    struct ir_access_path path;
    uint32_t count = trace(site, &path);
    ir_id pointer = source_of(site);

    if (!site->signature->operand_count)
        return;
    if (count < path.count)
        pointer = count ? ir_path_pointer(b, &path, count) : path.root->result;
    ir_id value = is_copy(site) ? ir_load(b, pointer)
                                : pass_repeat(b, site->inst, ir_pointee(b, pointer), 0, pointer);
    arguments[0] = site_as_parameter(b, site->signature->operands[0], value);
}

static ir_id component(struct ir_builder *b, ir_id vector, ir_id index)
{
    uint64_t bits;

    if (ir_read_constant(b, index, 0, &bits) && bits < ir_components(b, vector))
        return ir_extract(b, vector, (uint32_t)bits);
    return ir_build(b, IR_OP(VectorExtractDynamic), ir_element_type(b, vector, 0),
                    IR_LIST(vector, index));
}

static ir_id take_result(const struct site *site, ir_id returned)
{
    struct ir_builder *b = site->b;
    struct ir_access_path path;
    uint32_t count = trace(site, &path);
    ir_id value = site_as_declared(b, ir_path_type(b, &path, count), returned);

    if (count < path.count)
        value = component(b, value, path.indices[count]);
    if (!is_copy(site))
        return value;
    pass_copy_value(b, site->inst, value);
    return 0;
}

const struct site_kind site_of_read = {describe, match, pass_operands, take_result};
