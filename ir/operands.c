/* A pattern has a letter for each argument:
 *
 *   i  an id                    m  memory operands: a mask, then what its bits ask for
 *   l  a literal word           w  a literal as wide as the switch's selector
 *   s  a string                 o  an opcode, then that instruction's arguments
 *   *  the rest repeats         x  the operands of an extended instruction
 *
 * Words past the end of the pattern are possible ids. */
#include "ir/operands.h"

enum {
    MEMORY_ALIAS_MASKS =
        SpvMemoryAccessAliasScopeINTELMaskMask | SpvMemoryAccessNoAliasINTELMaskMask,
    MEMORY_ID_MASKS = SpvMemoryAccessMakePointerAvailableMask |
                      SpvMemoryAccessMakePointerVisibleMask | MEMORY_ALIAS_MASKS,
    MEMORY_KNOWN_MASKS = MEMORY_ID_MASKS | SpvMemoryAccessVolatileMask |
                         SpvMemoryAccessAlignedMask | SpvMemoryAccessNontemporalMask |
                         SpvMemoryAccessNonPrivatePointerMask,
};

struct ir_operand ir_operands(const struct ir_module *module, const struct ir_inst *inst)
{
    return (struct ir_operand){.inst = inst, .module = module, .pattern = ir_op_pattern(inst->op)};
}

uint32_t ir_case_literal_words(const struct ir_module *module, const struct ir_inst *branch)
{
    const struct ir_inst *type = ir_def(module, ir_def(module, branch->arguments[0])->type);

    if (type->op != IR_OP(TypeInt))
        return 0;
    return type->arguments[0] > 32 ? 2 : 1;
}

static void follow(struct ir_operand *operand, const char *pattern)
{
    operand->pattern = pattern;
    operand->repeat = NULL;
}

/* SPIR-V 3.2.25, "Memory Operands". */
static void skip_memory_mask(struct ir_operand *operand)
{
    uint32_t mask = operand->inst->arguments[operand->next++];

    if (mask & ~(uint32_t)MEMORY_KNOWN_MASKS) {
        follow(operand, "");
        return;
    }
    operand->next += !!(mask & SpvMemoryAccessAlignedMask);
    for (uint32_t bits = mask & MEMORY_ID_MASKS; bits; bits &= bits - 1)
        operand->pending_ids++;
}

static void skip_literal(struct ir_operand *operand, char letter)
{
    const struct ir_inst *inst = operand->inst;

    switch (letter) {
    case 's':
        operand->next += ir_string_words(ir_string(operand->module, inst, operand->next));
        break;
    case 'm':
        skip_memory_mask(operand);
        break;
    case 'w': {
        uint32_t words = ir_case_literal_words(operand->module, inst);
        operand->next += words;
        if (!words)
            follow(operand, "");
        break;
    }
    case 'o':
        follow(operand, ir_op_pattern(ir_op_of_opcode(inst->arguments[operand->next++])));
        break;
    case 'x': {
        /* The AMD and NonSemantic sets take only ids. Others, such as the older sets of debug
         * information, may take literals too. */
        const struct ir_inst *set = ir_def(operand->module, inst->arguments[0]);
        bool is_amd = set->op == IR_OP(ExtInstImport) &&
                      !strncmp(ir_string(operand->module, set, 0), "SPV_AMD_", 8);
        follow(operand, is_amd || ir_is_non_semantic(operand->module, inst) ? "*i" : "");
        break;
    }
    default:
        operand->next++;
    }
}

/* The next letter, or NUL past the end. */
static char take_letter(struct ir_operand *operand)
{
    if (operand->pending_ids) {
        operand->pending_ids--;
        return 'i';
    }
    if (*operand->pattern == '*')
        operand->repeat = ++operand->pattern;
    if (!*operand->pattern && operand->repeat)
        operand->pattern = operand->repeat;
    return *operand->pattern ? *operand->pattern++ : '\0';
}

bool ir_next_id(struct ir_operand *operand)
{
    while (operand->next < operand->inst->argument_count) {
        char letter = take_letter(operand);

        if (letter == 'i' || !letter) {
            operand->certain = letter == 'i';
            operand->index = operand->next++;
            operand->id = operand->inst->arguments[operand->index];
            return true;
        }
        skip_literal(operand, letter);
    }
    return false;
}
