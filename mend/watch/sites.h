/* Sites: the instructions that can make a NaN or an infinity from finite operands. */
#ifndef MEND_WATCH_SITES_H
#define MEND_WATCH_SITES_H

#include "ir/analysis/calls.h"

enum { WATCH_OPERAND_LIMIT = 3 };

/* A scalar, a vector or a matrix. */
struct watch_shape {
    uint8_t scalar; /* enum ir_scalar; IR_OTHER past the last operand */
    uint8_t rows : 4, columns : 4;
};

/* What a report says of a site. It is kept for as long as the device, so it is small. */
struct watch_site {
    ir_id id;
    uint32_t line;
    uint32_t file; /* the offset of its name in `files`, which is empty where there is no line */
    ir_op op;
    struct watch_shape operands[WATCH_OPERAND_LIMIT];
};

struct watch_sites {
    VECTOR(struct watch_site) list;
    VECTOR(char) files; /* strings, one after another */
};

/* Those that an entry point of these stages reaches, in the module's order. */
struct watch_sites watch_find_sites(struct ir_builder *b, uint32_t stages);

/* Whether each component of the result depends only on that component of the operands. */
bool watch_is_component_wise(ir_op op);

static inline uint32_t watch_operand_count(const struct watch_site *site)
{
    uint32_t count = 0;

    while (count < WATCH_OPERAND_LIMIT && site->operands[count].scalar != IR_OTHER)
        count++;
    return count;
}

static inline uint32_t watch_scalar_words(enum ir_scalar scalar)
{
    return ir_width(scalar) == 64 ? 2 : 1;
}

#endif
