/* Finding the WGSL in a create-info. */
#ifndef LAYER_SHADERS_ATTACHED_H
#define LAYER_SHADERS_ATTACHED_H

#include "layer/shaders/create_call.h"

/* If the shader is WGSL, in `*chain` or in place of its code, this moves it to input->wgsl. The
 * layer's own structure is taken out of the chain. False if that cannot be done, which has been
 * reported or has set call->out_of_memory. */
bool attached_take(struct create_call *call, const void **chain, struct mend_input *input);

/* An error of the layer's own, which is logged as the compiler's are. Returns CHANGE_REFUSED. */
enum change attached_refuse(struct create_call *call, const char *format, ...) PRINTF_LIKE(2, 3);

/* That error, for a chain that cannot be copied as far as it must change. */
enum change attached_refuse_chain(struct create_call *call);

#endif
