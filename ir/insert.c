/* New instructions, and new words for old ones. */
#include "ir/indexes.h"

enum { PAGE_NODES = 32, PAGE_WORDS = 256 };

/* SPIR-V 2.17, "Universal Limits". */
ir_id ir_new_id(struct ir_module *module)
{
    if (module->bound >= IR_BOUND_LIMIT)
        job_fail(module->job, FAILURE_LIMIT, "the id bound would pass the limit of %u",
                 IR_BOUND_LIMIT);
    return module->bound++;
}

static ir_id import_glsl(struct ir_module *module)
{
    if (!module->glsl)
        module->glsl =
            ir_append(module, IR_OP(ExtInstImport), 0, ir_literal_string(module, "GLSL.std.450"))
                ->result;
    return module->glsl;
}

static struct ir_pool *pool_for(struct ir_module *module, unsigned section)
{
    return &module->pools[(section >= IR_GLOBALS) + (section > IR_GLOBALS)];
}

/* A page is shorter than the longest instruction, so that limit needs checking only here. */
NOINLINE static void add_words(struct ir_module *module, struct ir_pool *pool, ir_op op,
                               size_t count)
{
    if (count > IR_INSTRUCTION_WORD_LIMIT)
        job_fail(module->job, FAILURE_LIMIT, "%s would take more than 65535 words", ir_op_name(op));
    pool->words_left = MAX(count, PAGE_WORDS);
    pool->word = job_allocate(module->job, pool->words_left, sizeof *pool->word);
}

NOINLINE static void add_nodes(struct ir_module *module, struct ir_pool *pool)
{
    if (module->free_nodes) {
        pool->node = module->free_nodes;
        pool->node_end = pool->node + 1;
        module->free_nodes = pool->node->next;
    } else {
        pool->node = job_allocate(module->job, PAGE_NODES, sizeof *pool->node);
        pool->node_end = pool->node + PAGE_NODES;
    }
}

/* Writes an instruction's words, and returns its arguments among them. */
static ALWAYS_INLINE const uint32_t *encode(struct ir_module *module, struct ir_pool *pool,
                                            struct ir_shape shape, ir_op op, ir_id type,
                                            ir_id result, struct ir_list arguments)
{
    size_t prefix = shape.prefix, count = prefix + arguments.count;

    if (!prefix || arguments.count < shape.least_arguments)
        job_fail(module->job, FAILURE_UNSUPPORTED, "%s cannot be built from %zu operands",
                 ir_op_name(op), arguments.count);
    if (count > pool->words_left)
        add_words(module, pool, op, count);

    uint32_t *word = pool->word;
    pool->word += count;
    pool->words_left -= count;
    word[0] = (uint32_t)count << SpvWordCountShift | op;
    if (prefix == 2) {
        word[1] = result;
    } else if (prefix > 2) {
        word[1] = type;
        word[2] = result;
        if (prefix > 3) {
            word[0] = (uint32_t)count << SpvWordCountShift | SpvOpExtInst;
            word[3] = import_glsl(module);
            word[4] = op - IR_GLSL_BASE;
        }
    }
    word += prefix;
    for (size_t i = 0; i < arguments.count; i++)
        word[i] = arguments.words[i];

    module->word_count += count;
    if (module->word_count > module->word_limit)
        job_fail(module->job, FAILURE_LIMIT,
                 "the module would grow past %d times its size and 1 MiB", IR_GROWTH_FACTOR);
    module->held[op] = module->edited = true;
    return word;
}

const uint32_t *ir_encode(struct ir_module *module, const struct ir_inst *inst, ir_op op,
                          struct ir_list arguments)
{
    return encode(module, pool_for(module, inst->section), ir_shapes[op], op, inst->type,
                  inst->result, arguments);
}

/* The block or function that an instruction just below `above` belongs to. */
static inline ir_id parent_below(const struct ir_inst *above)
{
    if (above->op == IR_OP(Label) || above->op == IR_OP(Function))
        return above->result;
    return above->op == IR_OP(FunctionEnd) ? 0 : above->parent;
}

static unsigned section_above(const struct ir_inst *place)
{
    return place->section - (place->op == IR_MARKER);
}

/* A new label takes the instructions below it into its block. */
NOINLINE static void adopt(const struct ir_module *module, struct ir_inst *inst)
{
    inst->parent = ir_function_of(module, inst->previous)->result;
    if (inst->op != IR_OP(Label))
        return;
    for (struct ir_inst *below = inst->next;
         below->op != IR_OP(Label) && below->op != IR_OP(FunctionEnd) && below->parent;
         below = below->next)
        below->parent = inst->result;
}

/* A new instruction in the list, which no index knows of yet. */
static ALWAYS_INLINE struct ir_inst *create(struct ir_module *module, const struct ir_inst *place,
                                            unsigned section, ir_id parent, struct ir_shape shape,
                                            ir_op op, ir_id type, ir_id result,
                                            struct ir_list arguments)
{
    struct ir_pool *pool = pool_for(module, section);
    const uint32_t *words = encode(module, pool, shape, op, type, result, arguments);

    if (pool->node == pool->node_end)
        add_nodes(module, pool);

    struct ir_inst *inst = pool->node++, *above = place->previous;
    *inst = (struct ir_inst){
        .previous = above,
        .next = (struct ir_inst *)place,
        .arguments = words,
        .type = type,
        .result = result,
        .parent = parent,
        .op = op,
        .argument_count = (uint16_t)arguments.count,
        .prefix = shape.prefix,
        .section = (uint8_t)section,
        .stamp = module->stamp,
        .owned = true,
    };
    above->next = ((struct ir_inst *)place)->previous = inst;
    ir_extend_run(module, inst);
    return inst;
}

const struct ir_inst *ir_insert(struct ir_module *module, const struct ir_inst *place, ir_op op,
                                ir_id type, ir_id result, struct ir_list arguments)
{
    struct ir_shape shape = ir_shapes[op];
    ir_id id = shape.form < IR_FORM_DECLARATION ? 0 : result ? result : ir_new_id(module);

    struct ir_inst *inst = create(module, place, section_above(place),
                                  parent_below(place->previous), shape, op, type, id, arguments);

    if (op == IR_OP(Label) || op == IR_OP(FunctionEnd))
        adopt(module, inst);
    if (inst->section == IR_GLOBALS) {
        module->globals_edited |= result || place->op != IR_MARKER;
        module->globals_moved |= result != 0;
    }
    ir_define(module, id, inst);
    if (ir_is_annotation(inst) && module->decorations)
        ir_index_annotation(module, inst);
    if (!ir_is_annotation(inst) && module->by_op)
        ir_index_op(module, inst);
    if (module->uses)
        ir_index_uses(module, inst, IR_NONE);
    return inst;
}

/* The two below are ir_insert() for nearly all that passes build, with its questions answered. */

const struct ir_inst *ir_insert_value(struct ir_module *module, const struct ir_inst *place,
                                      ir_op op, ir_id type, struct ir_list arguments)
{
    struct ir_shape shape = {IR_FORM_VALUE, IR_GLOBALS, 3, ir_shapes[op].least_arguments};
    ir_id id = ir_new_id(module);
    struct ir_inst *inst = create(module, place, IR_FUNCTIONS, parent_below(place->previous), shape,
                                  op, type, id, arguments);

    ir_define(module, id, inst);
    if (module->by_op)
        ir_index_op(module, inst);
    if (module->uses)
        ir_index_uses(module, inst, IR_NONE);
    return inst;
}

void ir_append_decoration(struct ir_module *module, ir_id target, uint32_t kind)
{
    struct ir_shape shape = {IR_FORM_STATEMENT, IR_ANNOTATIONS, 1, 2};
    struct ir_inst *inst = create(module, &module->markers[IR_ANNOTATIONS + 1], IR_ANNOTATIONS, 0,
                                  shape, IR_OP(Decorate), 0, 0, IR_LIST(target, kind));

    if (module->decorations)
        ir_index_decoration(module, inst, IR_WHOLE, kind, inst->arguments + 2);
    if (module->uses)
        ir_index_uses(module, inst, IR_NONE);
}

const struct ir_inst *ir_append(struct ir_module *module, ir_op op, ir_id type,
                                struct ir_list arguments)
{
    return ir_insert(module, &module->markers[ir_shapes[op].section + 1], op, type, 0, arguments);
}

void ir_link_before(const struct ir_module *module, struct ir_inst *inst, struct ir_inst *place)
{
    struct ir_inst *above = place->previous;

    inst->previous = above;
    inst->next = place;
    inst->section = (uint8_t)section_above(place);
    inst->parent = parent_below(above);
    above->next = place->previous = inst;
    ir_end_run(module, above);
}
