#include "passes/memory/shared_store_barrier/blocks.h"

#include "ir/analysis/calls.h"
#include "ir/operands.h"
#include "passes/pass.h"

const struct ir_inst **blocks_find_ends(struct job *job, const struct ir_cfg *cfg)
{
    const struct ir_inst **ends = JOB_NEW_ARRAY(job, const struct ir_inst *, cfg->block_count + 1);

    VECTOR_FOR_EACH(const struct ir_body, body, &cfg->bodies) {
        for (uint32_t i = body->blocks.count; i-- > 0;) {
            const struct ir_block *block = body->blocks.items[i], *next = block->merge;

            if (!next && block->successors.count == 1 && !block->successors.items[0]->header &&
                ir_block_parent(block->successors.items[0]) == block)
                next = block->successors.items[0];
            ends[block->index] =
                next && !ir_is_back_edge(block, next) ? ends[next->index] : block->terminator;
        }
    }
    return ends;
}

void blocks_demote_phis(struct ir_builder *b, const struct ir_inst *label)
{
    IR_FOR_EACH_PHI(phi, label) {
        ir_place_before(b, phi);

        ir_id variable = ir_variable(b, phi->type, 0);
        for (uint32_t i = 0; i + 1 < phi->argument_count; i += 2) {
            pass_place_at_use(b, phi, i);
            ir_store(b, variable, phi->arguments[i]);
        }
        ir_set_operation(b->module, phi, IR_OP(Load), IR_LIST(variable));
    }
}

static void sort_body(struct ir_module *module, const struct ir_body *body)
{
    const struct ir_inst *place = ir_first_block(body->function);

    VECTOR_FOR_EACH(struct ir_block *const, at, &body->blocks) {
        const struct ir_block *block = *at;
        ir_inst_list contents = {0};

        if (block->label == place) {
            place = ir_next(block->terminator);
            continue;
        }
        IR_FOR_EACH_IN_BLOCK(inst, block)
        VECTOR_PUSH(module->job, &contents, inst);
        ir_detach(module, block->label);
        ir_insert(module, place, IR_OP(Label), 0, block->label->result, IR_NONE);
        VECTOR_FOR_EACH(const struct ir_inst *const, inst, &contents)
            ir_move_before(module, *inst, place);
    }
}

void blocks_sort(struct ir_module *module, const struct map *functions)
{
    struct ir_cfg cfg = ir_cfg(module);

    VECTOR_FOR_EACH(const struct ir_body, body, &cfg.bodies) {
        if (map_get(functions, body->function->result).number)
            sort_body(module, body);
    }
}
