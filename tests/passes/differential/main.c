/* differential_test [SEED]: each operation of the table, for each of its types, goes through every
 * exact or precise pass that it triggers, and through `opaque` and each form of `expand`.
 *
 * The driver's compiler takes nearly all the time, so by default only vectors of two are tried. A
 * seed brings in the other shapes, the group `safe`, and all types for those two passes.
 *
 * Each runs against the original on lavapipe, on 1,024 rows of edge and random values. An exact
 * pass must give the same bits, and a precise one may instead be near the C library's result. A
 * new pass is taken in by its triggers; a new operation needs a row in operations.c. */
#include "tests/passes/differential/operation.h"

#include "base/text.h"
#include "ir/module.h"
#include "passes/generic/forms.h"
#include "passes/generic/generic.h"
#include "tests/support/support.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 1024, INVOCATIONS = 4, DEFAULT_SEED = 1 };

struct session {
    struct runner runner;
    uint64_t random;
    bool is_thorough;
    struct pass_set tested;
    bool is_expanded[IR_OP_LIMIT];
    unsigned comparisons;
};

/* One operation on one type. Buffers hold each row's scalars in 64 bits each. */
struct trial {
    struct session *session;
    const struct operation *operation;
    const char *scalar, *shape; /* "f32", and "" or such as "x3" */

    struct test_case test;
    struct module module;
    struct operand {
        scalars components;
        uint32_t first; /* in a row */
    } operands[OPERAND_LIMIT];
    uint32_t input_count;
    scalars results;
    uint64_t *inputs, *original;
};

/* --- The shader --- */

static const char *spell(const struct trial *trial, const char *pattern)
{
    struct text text = {.arena = &trial->test.job->arena};

    for (; pattern && *pattern; pattern++) {
        if (*pattern == 'T' || *pattern == 'S')
            text_format(&text, "%s", trial->scalar);
        if (*pattern == 'T' || *pattern == 'N')
            text_format(&text, "%s", trial->shape);
        if (!strchr("TSN", *pattern))
            text_format(&text, "%c", *pattern);
    }
    return text_string(&text);
}

static const char *case_text(const struct trial *trial)
{
    struct job *job = trial->test.job;
    const struct operation *operation = trial->operation;
    const char *signature = spell(trial, operation->signature), *name = ir_op_name(operation->op);
    word_list types = split_words(job, signature, strlen(signature));
    struct text text = {.arena = &job->arena};

    text_format(&text, "pass safe\nspirv 1.4\ninvocations %d\nunchanged\ngiven\n", INVOCATIONS);
    if (operation->before)
        text_format(&text, " OpCapability GroupNonUniformArithmetic\n"
                           " OpCapability GroupNonUniformBallot\n");
    if (operation->op >= IR_OP(SDot) && operation->op <= IR_OP(SUDot))
        text_format(&text, " OpExtension \"SPV_KHR_integer_dot_product\"\n"
                           " OpCapability DotProductKHR\n OpCapability DotProductInputAllKHR\n"
                           " OpCapability DotProductInput4x8BitPackedKHR\n");
    for (uint32_t i = 1; i < types.count; i++)
        text_format(&text, " %%p%u = OpFunctionParameter %%%s\n", i, types.items[i]);
    if (ir_op_is_glsl(operation->op))
        text_format(&text, " %%r = OpExtInst %%%s %%glsl %s", types.items[0],
                    strrchr(name, '.') + 1);
    else
        text_format(&text, " %%r = %s %%%s %s", name, types.items[0],
                    operation->before ? operation->before : "");
    for (uint32_t i = 1; i < types.count; i++)
        text_format(&text, " %%p%u", i);
    text_format(&text, " %s\n OpReturnValue %%r\n", spell(trial, operation->after));
    return text_string(&text);
}

static void compose(struct trial *trial)
{
    struct test_case *test = &trial->test;

    case_read(test, case_text(trial));
    trial->module = compose_module(test, test->given, true);

    struct signature signature = trial->module.signature;
    for (uint32_t i = 0; i < signature.parameters.count; i++) {
        struct operand *operand = &trial->operands[i];

        rows_flatten(test, &trial->module, signature.parameters.items[i], &operand->components);
        operand->first = trial->input_count;
        trial->input_count += operand->components.count;
    }
    rows_flatten(test, &trial->module, signature.result, &trial->results);
}

static struct code with_stage(struct job *job, struct code code, SpvExecutionModel model)
{
    uint32_t *copy = test_copy(&job->arena, code.words, code.size), *inst = copy + IR_HEADER_WORDS;

    while ((*inst & SpvOpCodeMask) != SpvOpEntryPoint)
        inst += *inst >> SpvWordCountShift;
    inst[1] = model;
    return (struct code){copy, code.size};
}

/* --- The values --- */

/* A missing operand is 1, which is in every domain. */
static struct operands operands_at(const struct trial *trial, uint32_t row, uint32_t component)
{
    double numbers[OPERAND_LIMIT] = {1, 1, 1};

    for (uint32_t i = 0; i < OPERAND_LIMIT; i++) {
        const struct operand *operand = &trial->operands[i];

        if (component < operand->components.count)
            numbers[i] =
                value_number(operand->components.items[component],
                             trial->inputs[row * trial->input_count + operand->first + component]);
    }
    return (struct operands){numbers[0], numbers[1], numbers[2],
                             trial->operands[0].components.items[0].width};
}

/* Says whether any operand has such a component. */
static bool draw_component(struct trial *trial, uint32_t row, uint32_t component)
{
    bool exists = false;

    for (uint32_t i = 0; i < OPERAND_LIMIT; i++) {
        const struct operand *operand = &trial->operands[i];

        if (component >= operand->components.count)
            continue;
        trial->inputs[row * trial->input_count + operand->first + component] =
            value_draw(&trial->session->random, operand->components.items[component]);
        exists = true;
    }
    return exists;
}

static void draw_inputs(struct trial *trial)
{
    trial->inputs = JOB_NEW_ARRAY(trial->test.job, uint64_t, ROWS * trial->input_count);
    for (uint32_t row = 0; row < ROWS; row++) {
        for (uint32_t component = 0; draw_component(trial, row, component);)
            component += trial->operation->is_defined(operands_at(trial, row, component));
    }
}

static uint64_t *execute(struct trial *trial, struct code code)
{
    struct runner *runner = &trial->session->runner;
    uint64_t *outputs = JOB_NEW_ARRAY(trial->test.job, uint64_t, ROWS * trial->results.count);
    const struct runner_binding bindings[] = {
        {ROWS_SET, 0, 0, trial->inputs, sizeof *outputs * ROWS * trial->input_count},
        {ROWS_SET, 1, 0, outputs, sizeof *outputs * ROWS * trial->results.count},
    };
    const struct runner_dispatch dispatch = {
        {code.words, code.size}, {bindings, COUNT_OF(bindings)}, {ROWS / INVOCATIONS}};

    if (!runner_dispatch(runner, &dispatch))
        test_fail("%s: %s returned %d", trial->test.path, runner->failed_step, runner->result);
    runner_release(runner);
    return outputs;
}

/* --- The judgement --- */

static bool is_tolerable(const struct tolerance *tolerance, struct scalar type,
                         struct operands operands, uint64_t original, uint64_t mended)
{
    double truth = tolerance->truth ? tolerance->truth(operands) : value_number(type, original);
    double scale = fmax(fabs(truth), tolerance->scale ? fabs(tolerance->scale(operands)) : 0);
    double ulps = type.width == 16 ? tolerance->f16_ulps : tolerance->ulps;
    double absolute = type.width == 16 ? tolerance->f16_absolute : tolerance->absolute;

    return type.kind == 'f' && isfinite(truth) &&
           fabs(value_number(type, mended) - truth) <= ulps * value_ulp(type, scale) + absolute;
}

static void validate(const struct trial *trial, const char *passes, struct code code)
{
    const char *complaint = module_complaint(&trial->test, &trial->module, code);

    if (complaint)
        case_fail(&trial->test, "%s: %s", passes, complaint);
}

static void compare(struct trial *trial, const char *passes, bool is_exact, struct code code)
{
    struct job *job = trial->test.job;

    validate(trial, passes, code);
    if (!trial->original) {
        draw_inputs(trial);
        trial->original = execute(trial, trial->module.code);
    }
    const uint64_t *original = trial->original, *mended = execute(trial, code);
    for (uint32_t i = 0, count = trial->results.count; i < ROWS * count; i++) {
        struct scalar type = trial->results.items[i % count];
        struct operands o = operands_at(trial, i / count, i % count);

        if (!value_same(type, original[i], mended[i]) &&
            (is_exact ||
             !is_tolerable(&trial->operation->tolerance, type, o, original[i], mended[i])))
            case_fail(&trial->test, "%s gives %s instead of %s for %.17g, %.17g, %.17g", passes,
                      number_text(job, type, mended[i]), number_text(job, type, original[i]), o.x,
                      o.y, o.z);
    }
    trial->session->comparisons++;
}

static struct code mend(struct trial *trial, const char *passes, bool in_vertex_stage)
{
    struct job *job = trial->test.job;
    struct code code = trial->module.code;
    struct pass_list list = {0};
    const char *complaint = pass_list_add(&job->arena, &list, passes);

    if (complaint)
        case_fail(&trial->test, "%s", complaint);
    if (in_vertex_stage)
        code = with_stage(job, code, SpvExecutionModelVertex);
    struct pass_list_result result = pass_list_run(&job->arena, &list, code);
    if (result.failure.kind)
        case_fail(&trial->test, "%s gave up: %s", passes, result.failure.message);
    return with_stage(job, result.code, SpvExecutionModelGLCompute);
}

static bool rewrites(const struct pass *pass, ir_op op)
{
    for (size_t i = 0; i < PASS_TRIGGER_LIMIT; i++) {
        if (pass->triggers[i] == op)
            return pass->class == PASS_EXACT || pass->class == PASS_PRECISE;
    }
    return false;
}

/* --- The passes that take instructions --- */

/* By op. */
static const unsigned *count_instructions(struct job *job, struct code code)
{
    const struct ir_module *module = ir_lift(job, code.words, code.size);
    unsigned *counts = JOB_NEW_ARRAY(job, unsigned, IR_OP_LIMIT);

    IR_FOR_EACH_IN(inst, module, IR_FUNCTIONS)
        counts[inst->op]++;
    return counts;
}

/* The least basic instruction that `expand` has built, of those that it takes; or 0. */
static ir_op chief_addition(const unsigned *before, const unsigned *after)
{
    ir_op chief = 0;

    for (const struct form *form = pass_forms; form->op; form++)
        chief = after[form->op] > before[form->op] ? form->op : chief;
    return chief;
}

/* The code that feeds the rows has these on types for which they have no form. */
static bool stays_in_harness(ir_op op)
{
    return op == IR_OP(Bitcast) || op == IR_OP(CompositeExtract) || op == IR_OP(CompositeConstruct);
}

/* f32, or else the first. */
static bool has_chief_type(const struct trial *trial)
{
    const char *types = trial->operation->types;
    return text_after(strstr(types, "f32") ? "f32" : types, trial->scalar);
}

/* Naming what a form has built as well leads to the next form, or to a form within the form. */
static void try_expand(struct trial *trial)
{
    struct job *job = trial->test.job;
    ir_op op = trial->operation->op, last = op;
    const char *passes = job_format(job, "expand=%s", ir_op_name(op));
    const unsigned *before = count_instructions(job, trial->module.code);
    unsigned forms = 0;

    for (const struct form *form = pass_forms; form->op; form++)
        forms += form->op == op;
    bool is_executed =
        trial->session->is_thorough || trial->operation->in_every_type || has_chief_type(trial);
    unsigned rounds = forms + trial->session->is_thorough;
    for (unsigned i = 0; last && i < rounds; i++) {
        struct code code = mend(trial, passes, false);
        const unsigned *after = count_instructions(job, code);

        if (!i && !stays_in_harness(op) && after[op])
            case_fail(&trial->test, "%s leaves the instruction", passes);
        if (i == 1 && !stays_in_harness(op) && after[op] && after[last])
            case_fail(&trial->test, "%s leaves both instructions", passes);
        if (is_executed && !code_equal(code, trial->module.code))
            compare(trial, passes, false, code);
        else
            validate(trial, passes, code);
        last = chief_addition(before, after);
        passes = job_format(job, "%s+%s", passes, ir_op_name(last));
    }
    trial->session->is_expanded[op] = true;
}

static void try_opaque(struct trial *trial)
{
    const char *passes = job_format(trial->test.job, "opaque=%s", ir_op_name(trial->operation->op));
    struct code code = mend(trial, passes, false);

    if (code_equal(code, trial->module.code))
        case_fail(&trial->test, "%s changes nothing", passes);
    /* The driver may have folded a constant operand, with another rounding. */
    compare(trial, passes, !trial->operation->after, code);
}

/* Those that rows cannot feed have cases in tests/passes/expand. */
static bool needs_case(ir_op op)
{
    return (op >= IR_OP(DPdx) && op <= IR_OP(FwidthCoarse)) ||
           (op >= IR_OP(ImageSampleProjImplicitLod) &&
            op <= IR_OP(ImageSampleProjDrefExplicitLod)) ||
           op == IR_GLSL(Modf) || op == IR_GLSL(Frexp) || op == IR_GLSL(MatrixInverse);
}

/* Returns their number. */
static unsigned report_untried_forms(const struct session *session)
{
    unsigned count = 0;

    for (const struct form *form = pass_forms; form->op; form++) {
        if (!session->is_expanded[form->op] && !needs_case(form->op)) {
            printf("FAIL expand takes %s, which the table lacks\n", ir_op_name(form->op));
            count++;
        }
    }
    return count;
}

/* --- The run --- */

static void run_trial(struct job *job, void *data)
{
    struct trial *trial = data;
    const struct operation *operation = trial->operation;

    trial->test.job = job;
    trial->test.path =
        job_format(job, "%s on %s%s", ir_op_name(operation->op), trial->scalar, trial->shape);
    compose(trial);
    for (unsigned i = 0; i < pass_count; i++) {
        const struct pass *pass = pass_registry[i];

        if (!rewrites(pass, operation->op))
            continue;
        struct code code = mend(trial, pass->name, operation->in_vertex_stage);
        if (code_equal(code, trial->module.code))
            continue;
        compare(trial, pass->name, pass->class == PASS_EXACT, code);
        pass_set_add(&trial->session->tested, i);
    }
    if (pass_expand.parameter.takes(operation->op))
        try_expand(trial);
    if (trial->session->is_thorough || operation->in_every_type)
        try_opaque(trial);
    if (trial->original && trial->session->is_thorough)
        compare(trial, "safe", false, mend(trial, "safe", false));
}

/* Returns the number of failures. */
static unsigned run_operation(struct session *session, const struct operation *operation)
{
    static const char *const shapes[] = {"x2", "", "x3", "x4"};
    bool has_shapes = strpbrk(operation->signature, "TN");
    size_t shape_count = has_shapes && session->is_thorough ? COUNT_OF(shapes) : 1;
    unsigned failures = 0, comparisons = session->comparisons;
    char scalar[5];
    int length;

    for (const char *types = operation->types; sscanf(types, "%4s%n", scalar, &length) == 1;
         types += length) {
        for (size_t i = 0; i < shape_count; i++) {
            struct trial trial = {session, operation, scalar, shapes[i]};
            struct job job = {0};

            failures += !job_run(&job, run_trial, &trial);
            job_free(&job);
        }
    }
    if (!failures && session->comparisons == comparisons)
        test_fail("no pass changes %s", ir_op_name(operation->op));
    return failures;
}

int main(int argc, char **argv)
{
    static struct session session;
    unsigned failures = 0;

    setvbuf(stdout, NULL, _IONBF, 0);
    session.is_thorough = argc > 1;
    session.random = session.is_thorough ? strtoull(argv[1], NULL, 0) : DEFAULT_SEED;
    if (!runner_open(&session.runner, &(struct runner_options){0}))
        test_fail("%s returned %d", session.runner.failed_step, session.runner.result);
    for (size_t i = 0; i < operation_count; i++)
        failures += run_operation(&session, &operations[i]);
    runner_close(&session.runner);
    failures += report_untried_forms(&session);

    printf("%u comparisons of %d rows agree and %u fail:", session.comparisons, ROWS, failures);
    for (unsigned i = 0; i < pass_count; i++) {
        if (pass_set_has(&session.tested, i))
            printf(" %s", pass_registry[i]->name);
    }
    printf("\n");
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
