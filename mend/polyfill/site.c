#include "mend/polyfill/site.h"

const struct wgsl_type *site_type_of(const struct ir_builder *b, ir_id id)
{
    struct ir_type_shape shape = ir_type_shape_of(b, id);
    return polyfill_wgsl_type(shape.scalar, shape.columns, shape.rows);
}

struct polyfill_variant site_variant(const struct site *site, ir_id result, ir_id operand)
{
    struct ir_type_shape shape = ir_type_shape_of(site->b, result);

    if (!site_type_of(site->b, result))
        return (struct polyfill_variant){IR_OTHER};
    return (struct polyfill_variant){(uint8_t)polyfill_result_as_read(site->form, shape.scalar),
                                     (uint8_t)shape.columns, (uint8_t)shape.rows,
                                     (uint8_t)polyfill_operand_as_read(
                                         site->form, 0, ir_type_shape_of(site->b, operand).scalar)};
}

static ir_id with_signedness_of(struct ir_builder *b, enum ir_scalar scalar, ir_id value)
{
    return ir_is_integer(scalar) ? ir_bitcast(b, scalar, value) : value;
}

ir_id site_as_parameter(struct ir_builder *b, const struct wgsl_type *parameter, ir_id value)
{
    return with_signedness_of(b, polyfill_ir_scalar(parameter), value);
}

ir_id site_as_declared(struct ir_builder *b, ir_id like, ir_id value)
{
    return with_signedness_of(b, ir_scalar_of(b, like), value);
}
