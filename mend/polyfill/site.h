/* An instruction that a polyfill is offered. There are three kinds: operations on values, reads of
 * built-in inputs, and instructions on images. */
#ifndef MEND_POLYFILL_SITE_H
#define MEND_POLYFILL_SITE_H

#include "ir/builder/builder.h"
#include "mend/polyfill/variants.h"

struct site {
    struct ir_builder *b;
    const struct polyfill *polyfill;
    const struct ir_inst *inst;
    struct polyfill_form form;

    struct polyfill_variant variant;        /* from `describe` */
    const struct wgsl_signature *signature; /* of the polyfill, compiled for that */
    struct wgsl_host_handles handles;       /* from `match` */
};

/* The steps, in order. Only the last two build, at the cursor. */
struct site_kind {
    /* False if the polyfill is not meant for this instruction at all. */
    bool (*describe)(struct site *site);

    /* Why the signature does not fit, as a phrase; NULL if it does. */
    const char *(*match)(struct site *site);

    /* One for each of the signature's operands; 0 where nothing is passed. */
    void (*pass_operands)(const struct site *site, ir_id *arguments);

    /* What stands for the instruction's result, or 0 if it has none. */
    ir_id (*take_result)(const struct site *site, ir_id returned);
};

extern const struct site_kind site_of_values, site_of_read, site_of_image;

/* The variant whose result and first operand have these types, or those of these values. */
struct polyfill_variant site_variant(const struct site *site, ir_id result, ir_id operand);

/* The type that stands in WGSL for a type or a value's type, or NULL. */
const struct wgsl_type *site_type_of(const struct ir_builder *b, ir_id id);

/* An integer as a parameter of this type, or as a value of the type `like`, of the same width.
 * Anything else stays as it is. */
ir_id site_as_parameter(struct ir_builder *b, const struct wgsl_type *parameter, ir_id value);
ir_id site_as_declared(struct ir_builder *b, ir_id like, ir_id value);

#endif
