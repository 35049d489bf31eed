/* Samsung's Xclipse driver miscompiles atomic stores to workgroup memory.
 * https://crbug.com/487773864 */
#include "passes/pass.h"

enum { POINTER, SCOPE, SEMANTICS, VALUE };

static ir_id rewrite_store(struct pass_context *pass, const struct ir_inst *store)
{
    struct ir_builder *b = pass->builder;
    ir_id value = ir_argument(b, store, VALUE);

    if (ir_storage_of(b, ir_argument(b, store, POINTER)) != SpvStorageClassWorkgroup ||
        ir_scalar_of(b, value) == IR_OTHER)
        return PASS_KEEP;
    ir_build(b, IR_OP(AtomicExchange), ir_type_of(b, value)->result,
             ir_arguments_from(store, POINTER));
    return PASS_REMOVE;
}

const struct pass pass_atomic_store_exchange = {
    .name = "atomic-store-exchange",
    .summary = "Stores atomically to workgroup memory with an exchange.",
    .class = PASS_EXACT,
    .triggers = {IR_OP(AtomicStore)},
    .rewrite = rewrite_store,
};
