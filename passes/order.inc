/* Every pass, in the one order in which passes run. What a pass builds is offered only to those below
 * it. Passes with `rewrite` that stand together share a walk, so keep each kind in its own groups. */

/* Not part of the walk. It comes first, because it would fold some cures away. */
PASS(spirv_opt)

/* Whole-module passes that change functions, interfaces and storage. */
PASS(f16_io)

/* Rewrites of memory access, images and subgroup operations. */
PASS(atomic_store_exchange)

/* Rewrites that expand an operation into simpler ones. */
PASS(scalar_length)
PASS(scalar_distance)
PASS(scalarize_unpack_half)

/* Rewrites of the simple operations, which so also mend what the passes above build. */
PASS(float_abs_bits)
PASS(float_negate_bits)
PASS(scalarize_quantize_f16)

/* Rewrites of control flow. */
PASS(wrap_switch)

/* Passes that decorate, strip or set modes come last, so that they see the final code. */
