#include "ir/grammar/grammar.h"

#include "base/text.h"

#include <string.h>

enum {
    PREFIX_STATEMENT = 1,
    PREFIX_TERMINATOR = 1,
    PREFIX_DECLARATION = 2,
    PREFIX_VALUE = 3,
    PREFIX_GLSL = 5, /* the set and the instruction's number follow the result */
};

const struct ir_shape ir_shapes[IR_OP_LIMIT] = {
#define CORE(opcode, name, form, least, pattern, section)                                          \
    [opcode] = {IR_FORM_##form, IR_##section, PREFIX_##form, least},
#define GLSL(number, name, least)                                                                  \
    [IR_GLSL_BASE + number] = {IR_FORM_VALUE, IR_GLOBALS, PREFIX_GLSL, least},
#include "ir/grammar/grammar.inc"
};

/* NOLINTBEGIN(readability-duplicate-include): each inclusion takes other columns. */
enum row_index {
    ROW_UNKNOWN,
#define CORE(opcode, name, form, least, pattern, section) ROW_CORE_##opcode,
#define GLSL(number, name, least) ROW_GLSL_##number,
#include "ir/grammar/grammar.inc"
};

static const uint16_t row_of_op[IR_OP_LIMIT] = {
#define CORE(opcode, name, form, least, pattern, section) [opcode] = ROW_CORE_##opcode,
#define GLSL(number, name, least) [IR_GLSL_BASE + number] = ROW_GLSL_##number,
#include "ir/grammar/grammar.inc"
};

/* Arrays rather than pointers, which the dynamic linker would relocate in every process. */
static const struct row {
    ir_op op;
    char pattern[22];
    char name[80];
} rows[] = {
    {IR_UNKNOWN, "", "an unknown instruction"},
#define CORE(opcode, name, form, least, pattern, section) {opcode, pattern, name},
#define GLSL(number, name, least) {IR_GLSL_BASE + number, "*i", "GLSL.std.450." name},
#include "ir/grammar/grammar.inc"
};

/* An instruction keeps its vendor's name when it is promoted to EXT, KHR or the core. */
static const struct {
    ir_op op;
    char name[62];
} aliases[] = {
#define ALIAS(opcode, name) {opcode, name},
#include "ir/grammar/grammar.inc"
};

static const struct {
    uint16_t value;
    char name[62];
} capabilities[] = {
#define CAPABILITY(value, name) {value, name},
#include "ir/grammar/grammar.inc"
};
/* NOLINTEND(readability-duplicate-include) */

const char *ir_op_name(ir_op op)
{
    return rows[row_of_op[op]].name;
}

const char *ir_op_pattern(ir_op op)
{
    return rows[row_of_op[op]].pattern;
}

ir_op ir_op_named(const char *name)
{
    size_t length = strlen(name);

    if (!length || length >= sizeof rows->name)
        return IR_UNKNOWN;
    /* Most names start alike, so the end is looked at first. */
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        if (!rows[i].name[length] && rows[i].name[length - 1] &&
            text_equal_ignoring_case(name, rows[i].name))
            return rows[i].op;
    }
    for (size_t i = 0; i < COUNT_OF(aliases); i++) {
        if (text_equal_ignoring_case(name, aliases[i].name))
            return aliases[i].op;
    }
    return IR_UNKNOWN;
}

int32_t ir_capability_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(capabilities); i++) {
        if (text_equal_ignoring_case(name, capabilities[i].name))
            return capabilities[i].value;
    }
    return -1;
}

const char *ir_capability_name(uint32_t capability)
{
    for (size_t i = 0; i < COUNT_OF(capabilities); i++) {
        if (capabilities[i].value == capability)
            return capabilities[i].name;
    }
    return NULL;
}

enum ir_stage ir_stage_of_model(uint32_t execution_model)
{
    static const struct {
        SpvExecutionModel model;
        enum ir_stage stage;
    } stages[] = {
        {SpvExecutionModelVertex, IR_STAGE_VERTEX},
        {SpvExecutionModelTessellationControl, IR_STAGE_TESSELLATION_CONTROL},
        {SpvExecutionModelTessellationEvaluation, IR_STAGE_TESSELLATION_EVALUATION},
        {SpvExecutionModelGeometry, IR_STAGE_GEOMETRY},
        {SpvExecutionModelFragment, IR_STAGE_FRAGMENT},
        {SpvExecutionModelGLCompute, IR_STAGE_COMPUTE},
        {SpvExecutionModelTaskNV, IR_STAGE_TASK},
        {SpvExecutionModelTaskEXT, IR_STAGE_TASK},
        {SpvExecutionModelMeshNV, IR_STAGE_MESH},
        {SpvExecutionModelMeshEXT, IR_STAGE_MESH},
        {SpvExecutionModelRayGenerationKHR, IR_STAGE_RAY_GENERATION},
        {SpvExecutionModelAnyHitKHR, IR_STAGE_ANY_HIT},
        {SpvExecutionModelClosestHitKHR, IR_STAGE_CLOSEST_HIT},
        {SpvExecutionModelMissKHR, IR_STAGE_MISS},
        {SpvExecutionModelIntersectionKHR, IR_STAGE_INTERSECTION},
        {SpvExecutionModelCallableKHR, IR_STAGE_CALLABLE},
    };

    for (size_t i = 0; i < COUNT_OF(stages); i++) {
        if (stages[i].model == execution_model)
            return stages[i].stage;
    }
    return IR_STAGE_OTHER;
}
