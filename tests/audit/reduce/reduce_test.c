#include "tests/audit/reduce/property.h"
#include "tests/planted/faults.h"
#include "tests/support/support.h"
#include "tests/unit.h"
#include "vk/runner/runner.h"

#include "tangle.comp.h"

static const struct code tangle = {tangle_comp, sizeof tangle_comp};
static const struct spirv_tools *const tools = &shadermend_spirv_tools;
static struct arena arena;

static struct code assemble(const char *text)
{
    struct spirv_complaint why;
    struct code code;

    if (!tools->assemble(&arena, text, strlen(text), IR_VERSION(1, 0), &code, &why) ||
        tools->validate(code, &why) != SPIRV_VALID)
        fail_msg("%s", why.message);
    return code;
}

static bool mentions(struct code code, const char *text)
{
    struct spirv_complaint why;
    return strstr(tools->disassemble(&arena, code, 0, &why), text);
}

static ir_id log2_of(struct code code)
{
    for (struct ir_raw raw = ir_raw_start(code.words, code.size); ir_raw_next(&raw);) {
        if (raw.opcode == SpvOpExtInst && raw.words[4] == GLSLstd450Log2)
            return raw.words[2];
    }
    return 0;
}

/* %20 is the logarithm of a value that a loop carries. */
static struct code two_stages(void)
{
    return assemble("OpCapability Shader OpCapability Float64\n"
                    "OpExtension \"SPV_KHR_storage_buffer_storage_class\"\n"
                    "%glsl = OpExtInstImport \"GLSL.std.450\" OpMemoryModel Logical GLSL450\n"
                    "OpEntryPoint Fragment %main \"main\" %in %unused %out\n"
                    "OpEntryPoint GLCompute %other \"main\"\n"
                    "OpExecutionMode %main OriginUpperLeft\n"
                    "OpExecutionMode %other LocalSize 1 1 1\n"
                    "%file = OpString \"a.frag\" OpName %out \"out\"\n"
                    "OpDecorate %in Location 0 OpDecorate %unused Location 1\n"
                    "OpDecorate %out Location 0 OpDecorate %20 RelaxedPrecision\n"
                    "%void = OpTypeVoid %fn = OpTypeFunction %void %bool = OpTypeBool\n"
                    "%f32 = OpTypeFloat 32 %f64 = OpTypeFloat 64 %nine = OpConstant %f32 9\n"
                    "%input = OpTypePointer Input %f32 %output = OpTypePointer Output %f32\n"
                    "%in = OpVariable %input Input %unused = OpVariable %input Input\n"
                    "%out = OpVariable %output Output\n"
                    "%other = OpFunction %void None %fn %1 = OpLabel OpReturn OpFunctionEnd\n"
                    "%main = OpFunction %void None %fn %2 = OpLabel OpLine %file 1 1\n"
                    "%10 = OpLoad %f32 %in %11 = OpFDiv %f32 %nine %10 OpBranch %3\n"
                    "%3 = OpLabel %12 = OpPhi %f32 %10 %2 %14 %4\n"
                    "%13 = OpFOrdLessThan %bool %12 %nine\n"
                    "OpLoopMerge %5 %4 None OpBranchConditional %13 %4 %5\n"
                    "%4 = OpLabel %14 = OpFAdd %f32 %12 %12 OpBranch %3\n"
                    "%5 = OpLabel %20 = OpExtInst %f32 %glsl Log2 %12\n"
                    "%21 = OpFMul %f32 %20 %20 OpStore %out %21 OpReturn OpFunctionEnd");
}

TEST(only_the_culprit_and_its_input_and_output_stay)
{
    struct property property = {20, .needs_input = true};
    struct reduction reduction = property_reduction(&property, two_stages());
    static const SpvOp gone[] = {SpvOpName, SpvOpString, SpvOpExtension, SpvOpTypeBool};

    reduction.culprit = 20;
    struct code reduced = reduce(&reduction, &arena);

    /* The function's three, its label, and a load, the logarithm and a store. */
    assert_int_equal(count_code(reduced), 7);
    assert_int_equal(log2_of(reduced), 20);
    assert_int_equal(count_opcode(reduced, SpvOpEntryPoint), 1);
    assert_int_equal(count_opcode(reduced, SpvOpCapability), 1);
    assert_int_equal(count_opcode(reduced, SpvOpVariable), 2);
    assert_int_equal(count_opcode(reduced, SpvOpDecorate), 2);
    for (size_t i = 0; i < COUNT_OF(gone); i++)
        assert_int_equal(count_opcode(reduced, gone[i]), 0);
}

static bool all_were_42(void *data, ir_id id, uint64_t bits[IR_COMPONENT_LIMIT])
{
    (void)data, (void)id;
    bits[0] = 0x42280000;
    return true;
}

TEST(an_operand_becomes_the_value_that_it_had)
{
    struct property property = {20};
    struct reduction reduction = property_reduction(&property, two_stages());

    reduction.culprit = 20;
    reduction.value_of = all_were_42;
    struct code reduced = reduce(&reduction, &arena);
    assert_int_equal(count_opcode(reduced, SpvOpConstant), 1);
    assert_true(mentions(reduced, " 42\n"));
}

static enum reduce_answer divides(void *data, struct code code)
{
    (void)data;
    return count_opcode(code, SpvOpFDiv) ? REDUCE_YES : REDUCE_NO;
}

TEST(dead_code_stays_if_the_test_needs_it)
{
    struct reduction reduction = property_reduction(NULL, two_stages());

    reduction.test = divides;
    struct code reduced = reduce(&reduction, &arena);
    assert_true(mentions(reduced, "%11 = OpFDiv"));
    assert_int_equal(count_code(reduced), 5);
}

struct script {
    enum reduce_answer answers[3];
    uint32_t tests;
    struct code accepted;
};

/* The last answer repeats. */
static enum reduce_answer follow_script(void *data, struct code code)
{
    struct script *script = data;
    enum reduce_answer answer = script->answers[MIN(script->tests, 2)];
    struct spirv_complaint why;

    assert_int_equal(tools->validate(code, &why), SPIRV_VALID);
    script->tests++;
    if (answer == REDUCE_YES)
        script->accepted = (struct code){test_copy(&arena, code.words, code.size), code.size};
    return answer;
}

/* Fails the test unless the result is the last that was accepted. */
static struct code reduce_by(struct script *script, uint32_t test_limit, ir_id culprit)
{
    struct reduction reduction = {tangle,        "main",     IR_STAGE_COMPUTE,   tools,
                                  follow_script, test_limit, .culprit = culprit, .data = script};

    script->accepted = tangle;
    struct code reduced = reduce(&reduction, &arena);
    assert_true(code_equal(reduced, script->accepted));
    return reduced;
}

TEST(a_stop_gives_the_best_so_far)
{
    struct script script = {{REDUCE_YES, REDUCE_NO, REDUCE_STOP}};

    assert_true(reduce_by(&script, 0, 0).size < tangle.size);
    assert_int_equal(script.tests, 3);
}

TEST(the_limit_holds)
{
    struct script script = {{REDUCE_NO, REDUCE_NO, REDUCE_NO}};

    assert_true(code_equal(reduce_by(&script, 7, 0), tangle));
    assert_int_equal(script.tests, 7);
}

TEST(the_culprit_outlasts_a_test_that_accepts_anything)
{
    struct script script = {{REDUCE_YES, REDUCE_YES, REDUCE_YES}};

    assert_int_equal(log2_of(reduce_by(&script, 0, log2_of(tangle))), log2_of(tangle));
}

TEST(a_malformed_module_comes_back_as_it_is)
{
    struct reduction reduction = property_reduction(NULL, (struct code){tangle.words, 150});

    assert_true(code_equal(reduce(&reduction, &arena), reduction.code));
}

static void dispatch(struct runner *runner, struct code code, float outputs[4])
{
    float inputs[4] = {3, 5, 7, 11};
    const struct runner_binding bindings[] = {
        {.binding = 0, .bytes = inputs, .size = sizeof inputs},
        {.binding = 1, .bytes = outputs, .size = sizeof inputs},
    };

    assert_true(
        runner_dispatch(runner, &(struct runner_dispatch){{code.words, code.size}, {bindings, 2}}));
    runner_release(runner);
}

static enum reduce_answer fault_shows(void *data, struct code code)
{
    float sound[4] = {0}, faulty[4] = {0};
    struct planted planted;
    struct job job = {0};
    bool differs = false;

    assert_true(fault_plant(&job, fault_named("log2-inexact"), code, &planted));
    /* Only the original's loop is known to end. */
    if (planted.places.count &&
        (code.words == tangle.words || !count_opcode(code, SpvOpLoopMerge))) {
        dispatch(data, code, sound);
        dispatch(data, planted.code, faulty);
    }
    job_free(&job);
    for (size_t i = 0; i < COUNT_OF(sound); i++)
        differs |= sound[i] < faulty[i] || sound[i] > faulty[i];
    return differs ? REDUCE_YES : REDUCE_NO;
}

TEST(a_fault_on_the_device_comes_out_of_calls_and_loops)
{
    static struct runner runner;
    struct reduction reduction = {tangle,      "main", IR_STAGE_COMPUTE, tools,
                                  fault_shows, 300,    .data = &runner};

    assert_true(runner_open(&runner, &(struct runner_options){0}));
    assert_int_equal(fault_shows(&runner, tangle), REDUCE_YES);
    struct code reduced = reduce(&reduction, &arena);
    assert_int_equal(fault_shows(&runner, reduced), REDUCE_YES);
    assert_int_equal(count_opcode(reduced, SpvOpLabel), 1);
    /* As above, with an access chain for the load and one for the store. */
    assert_in_range(count_code(reduced), 7, 9);
    runner_close(&runner);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_culprit_and_its_input_and_output_stay),
        cmocka_unit_test(an_operand_becomes_the_value_that_it_had),
        cmocka_unit_test(dead_code_stays_if_the_test_needs_it),
        cmocka_unit_test(a_stop_gives_the_best_so_far),
        cmocka_unit_test(the_limit_holds),
        cmocka_unit_test(the_culprit_outlasts_a_test_that_accepts_anything),
        cmocka_unit_test(a_malformed_module_comes_back_as_it_is),
        cmocka_unit_test(a_fault_on_the_device_comes_out_of_calls_and_loops),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);

    arena_free(&arena);
    return failures;
}
