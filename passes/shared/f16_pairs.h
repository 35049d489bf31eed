/* 16-bit floats as the halves of 32-bit words, which keeps every bit and needs no Int16. */
#ifndef PASSES_SHARED_F16_PAIRS_H
#define PASSES_SHARED_F16_PAIRS_H

#include "ir/builder/builder.h"

/* One or two words. An odd count is padded with the first component. */
static inline ir_id pass_pack_f16(struct ir_builder *b, ir_id value)
{
    if (ir_components(b, value) % 2)
        value = ir_vector(b, IR_LIST(value, ir_extract(b, value, 0)));
    return ir_bitcast(b, IR_U32, value);
}

static inline ir_id pass_unpack_f16(struct ir_builder *b, ir_id words, uint32_t count)
{
    return ir_slice(b, ir_bitcast(b, IR_F16, words), 0, count);
}

#endif
