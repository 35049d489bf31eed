/* Cases of one instruction, so that a pass meets each of its triggers with each scalar, whichever
 * its own cases have chosen. The validator says which forms fit. */
#include "tests/passes/features/feature.h"

#include "base/text.h"
#include "ir/grammar/grammar.h"

/* The result's type, then the operands. A capital is a type, and as an operand a value of it: T is
 * a vector, S its scalar and B its booleans; U is any other vector. Other words stay as they are.
 */
static const char *const forms[] = {
    "T T",
    "S T",
    "B T",
    "T T T",
    "S T T",
    "B T T",
    "T T S",
    "T T T T",
    "T T T S",
    "T B T T",
    "T T %u32_1 %u32_2",
    "T T T %u32_1 %u32_2",
    "%bool T",
    "%bool %u32_3 T",
    "T %u32_3 T",
    "T %u32_3 T %u32_1",
    "T %u32_3 Reduce T",
};
static const char *const conversion_form = "U T";

static const char *const scalars_tried[] = {"f16", "f32", "f64", "i8", "i16", "u32", "i64"};

/* A vertex shader, because some passes look only there and none only at compute instructions. */
static const char head[] = "pass safe\nunchanged\nstage vertex\nspirv 1.6\ngiven\n"
                           " OpCapability GroupNonUniformArithmetic\n"
                           " OpCapability GroupNonUniformBallot\n"
                           " OpCapability GroupNonUniformVote\n";

/* NULL for a word that is no type's letter. */
static const char *type_named(struct job *job, const char *word, const char *scalar,
                              const char *other)
{
    if (word[1])
        return NULL;
    if (*word == 'S')
        return job_format(job, "%%%s", scalar);
    return job_format(job, "%%%sx2", *word == 'T' ? scalar : *word == 'U' ? other : "bool");
}

static const char *case_text(struct job *job, ir_op op, word_list form, const char *scalar,
                             const char *other)
{
    struct text text = {.arena = &job->arena}, operands = {.arena = &job->arena};
    const char *name = ir_op_name(op), *result = type_named(job, form.items[0], scalar, other);

    text_format(&text, "%s", head);
    for (uint32_t i = 1; i < form.count; i++) {
        const char *type = type_named(job, form.items[i], scalar, other);

        if (type)
            text_format(&text, " %%p%u = OpFunctionParameter %s\n", i, type);
        text_format(&operands, " %s", type ? job_format(job, "%%p%u", i) : form.items[i]);
    }
    result = result ? result : form.items[0];
    if (ir_op_is_glsl(op))
        text_format(&text, " %%r = OpExtInst %s %%glsl %s", result, strrchr(name, '.') + 1);
    else
        text_format(&text, " %%r = %s %s", name, result);
    text_format(&text, "%s\n OpReturnValue %%r\n", text_string(&operands));
    return text_string(&text);
}

/* Whether the assembler will take these operands: it knows their count, and which are ids. */
static bool fits_grammar(ir_op op, word_list form)
{
    const char *pattern = ir_op_pattern(op);

    if (ir_shapes[op].form != IR_FORM_VALUE || ir_shapes[op].least_arguments != form.count - 1)
        return false;
    for (uint32_t i = 1; i < form.count; i++) {
        if ((ir_op_is_glsl(op) ? 'i' : pattern[i - 1]) !=
            (same(form.items[i], "Reduce") ? 'l' : 'i'))
            return false;
    }
    return true;
}

static void add_form(struct job *job, word_list *cases, ir_op op, const char *text,
                     const char *other)
{
    word_list form = split_words(job, text, strlen(text));

    for (size_t i = 0; i < COUNT_OF(scalars_tried) && fits_grammar(op, form); i++)
        VECTOR_PUSH(job, cases, case_text(job, op, form, scalars_tried[i], other));
}

word_list instruction_cases(struct job *job, ir_op op)
{
    word_list cases = {0};

    if (op >= IR_OP(ConvertFToU) && op <= IR_OP(Bitcast)) {
        for (size_t i = 0; i < COUNT_OF(scalars_tried); i++)
            add_form(job, &cases, op, conversion_form, scalars_tried[i]);
    } else {
        for (size_t i = 0; i < COUNT_OF(forms); i++)
            add_form(job, &cases, op, forms[i], NULL);
    }
    return cases;
}
