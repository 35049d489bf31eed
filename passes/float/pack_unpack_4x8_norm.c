/* Arm's compiler mishandles the packing of four normalised bytes. https://crbug.com/379551588 */
#include "passes/shared/norm_packing.h"

const struct pass pass_pack_unpack_4x8_norm = {
    .name = "pack-unpack-4x8-norm",
    .summary = "Packs and unpacks four normalised bytes with arithmetic and shifts.",
    .class = PASS_PRECISE,
    .triggers = {IR_GLSL(PackSnorm4x8), IR_GLSL(PackUnorm4x8), IR_GLSL(UnpackSnorm4x8),
                 IR_GLSL(UnpackUnorm4x8)},
    .rewrite = pass_expand_norm_packing,
};
