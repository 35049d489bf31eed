#define SPV_ENABLE_UTILITY_CODE

#include "tests/corpus/leftovers.h"

#include "ir/grammar/spirv.h"
#include "tests/support/support.h"

#include <stdlib.h>
#include <string.h>

/* The header defines it inline, which C needs one external definition for. */
extern inline void SpvHasResultAndType(SpvOp opcode, bool *hasResult, bool *hasResultType);

enum { BOUND_WORD = 3, HEADER_WORDS = 5 };

struct fact {
    const uint32_t *type; /* the definition of this type, or of this value's type */
    bool is_glsl, is_true, follows_true, is_unpacked;
};

static SpvOp op_of(const uint32_t *instruction)
{
    return instruction ? instruction[0] & SpvOpCodeMask : SpvOpNop;
}

static uint32_t length_of(const uint32_t *instruction)
{
    return instruction[0] >> SpvWordCountShift;
}

/* An IEEE float or a vector of them. */
static bool is_float(const struct fact *facts, const uint32_t *type)
{
    if (op_of(type) == SpvOpTypeVector)
        type = facts[type[2]].type;
    return op_of(type) == SpvOpTypeFloat && length_of(type) == 3;
}

static bool holds_16_bits(const struct fact *facts, const uint32_t *type)
{
    switch (op_of(type)) {
    case SpvOpTypeFloat:
    case SpvOpTypeInt:
        return type[2] == 16;
    case SpvOpTypeVector:
    case SpvOpTypeMatrix:
    case SpvOpTypeArray:
        return holds_16_bits(facts, facts[type[2]].type);
    case SpvOpTypeStruct:
        for (uint32_t i = 2; i < length_of(type); i++) {
            if (holds_16_bits(facts, facts[type[i]].type))
                return true;
        }
        return false;
    default:
        return false;
    }
}

static const char *glsl_leftover(struct fact *facts, const uint32_t *at)
{
    switch (at[4]) {
    case GLSLstd450FAbs:
        return is_float(facts, facts[at[1]].type) ? "float-abs-bits" : NULL;
    case GLSLstd450Length:
        return op_of(facts[at[5]].type) == SpvOpTypeFloat ? "scalar-length" : NULL;
    case GLSLstd450Distance:
        return op_of(facts[at[5]].type) == SpvOpTypeFloat ? "scalar-distance" : NULL;
    case GLSLstd450UnpackHalf2x16:
        facts[at[2]].is_unpacked = true;
        return NULL;
    default:
        return NULL;
    }
}

/* Only the first of two unpacked halves is right. */
static bool takes_both_halves(const struct fact *facts, uint32_t bound, const uint32_t *at)
{
    SpvOp op = op_of(at);
    uint32_t first = op == SpvOpExtInst ? 5 : op == SpvOpStore ? 2 : op == SpvOpReturnValue ? 1 : 3;

    if (op == SpvOpCompositeExtract)
        return facts[at[3]].is_unpacked && at[4];
    for (uint32_t i = first; op != SpvOpLine && i < length_of(at); i++) {
        if (at[i] < bound && facts[at[i]].is_unpacked)
            return true;
    }
    return false;
}

static const char *leftover(struct fact *facts, const uint32_t *at, uint32_t block)
{
    switch (op_of(at)) {
    case SpvOpCapability:
        return at[1] == SpvCapabilityStorageInputOutput16 ? "f16-io" : NULL;
    case SpvOpVariable:
        return (at[3] == SpvStorageClassInput || at[3] == SpvStorageClassOutput) &&
                       holds_16_bits(facts, facts[facts[at[1]].type[3]].type)
                   ? "f16-io"
                   : NULL;
    case SpvOpQuantizeToF16:
        return op_of(facts[at[1]].type) == SpvOpTypeVector ? "scalarize-quantize-f16" : NULL;
    case SpvOpFNegate:
        return is_float(facts, facts[at[1]].type) ? "float-negate-bits" : NULL;
    case SpvOpAtomicStore:
        return facts[at[1]].type[2] == SpvStorageClassWorkgroup ? "atomic-store-exchange" : NULL;
    case SpvOpSwitch:
        return facts[block].follows_true ? NULL : "wrap-switch";
    case SpvOpExtInst:
        return facts[at[3]].is_glsl ? glsl_leftover(facts, at) : NULL;
    default:
        return NULL;
    }
}

static void learn(struct fact *facts, const uint32_t *at)
{
    SpvOp op = op_of(at);
    bool has_result, has_type;

    SpvHasResultAndType(op, &has_result, &has_type);
    if (op >= SpvOpTypeVoid && op <= SpvOpTypeFunction)
        facts[at[1]].type = at;
    else if (has_type)
        facts[at[2]].type = facts[at[1]].type;

    if (op == SpvOpExtInstImport)
        facts[at[1]].is_glsl = strcmp((const char *)&at[2], "GLSL.std.450") == 0;
    else if (op == SpvOpConstantTrue)
        facts[at[2]].is_true = true;
    else if (op == SpvOpBranchConditional && facts[at[1]].is_true)
        facts[at[2]].follows_true = true;
}

const char *find_leftover(struct code code)
{
    const uint32_t *end = code.words + code.size / sizeof(uint32_t);
    uint32_t bound = code.words[BOUND_WORD], block = 0;
    struct fact *facts = calloc(bound, sizeof *facts);
    const char *found = NULL;

    if (!facts)
        test_fail("out of memory");
    for (const uint32_t *at = code.words + HEADER_WORDS; at < end && !found; at += length_of(at)) {
        if (op_of(at) == SpvOpLabel)
            block = at[1];
        learn(facts, at);
        found = takes_both_halves(facts, bound, at) ? "scalarize-unpack-half"
                                                    : leftover(facts, at, block);
    }
    free(facts);
    return found;
}
