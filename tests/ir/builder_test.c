#include "ir/analysis/uses.h"
#include "ir/builder/flow.h"
#include "ir/decorations.h"
#include "tests/ir/fixture.h"

/* Each shape of block that a split disturbs: a sampled image and its user, a phi's parent, a loop
 * header that branches two ways into its loop, and a loop of one block. */
static const char shapes[] = "OpCapability Shader\n"
                             "OpMemoryModel Logical GLSL450\n"
                             "OpEntryPoint Fragment %main \"main\"\n"
                             "OpExecutionMode %main OriginUpperLeft\n"
                             "OpDecorate %texture DescriptorSet 0\n"
                             "OpDecorate %texture Binding 0\n"
                             "OpDecorate %filter DescriptorSet 0\n"
                             "OpDecorate %filter Binding 1\n"
                             "%void = OpTypeVoid\n"
                             "%bool = OpTypeBool\n"
                             "%f32 = OpTypeFloat 32\n"
                             "%f32x4 = OpTypeVector %f32 4\n"
                             "%image = OpTypeImage %f32 2D 0 0 0 1 Unknown\n"
                             "%sampler = OpTypeSampler\n"
                             "%sampled = OpTypeSampledImage %image\n"
                             "%image_pointer = OpTypePointer UniformConstant %image\n"
                             "%sampler_pointer = OpTypePointer UniformConstant %sampler\n"
                             "%texture = OpVariable %image_pointer UniformConstant\n"
                             "%filter = OpVariable %sampler_pointer UniformConstant\n"
                             "%one = OpConstant %f32 1\n"
                             "%origin = OpConstantNull %f32x4\n"
                             "%signature = OpTypeFunction %void\n"
                             "%main = OpFunction %void None %signature\n"
                             "%entry = OpLabel\n"
                             "%i = OpLoad %image %texture\n"
                             "%s = OpLoad %sampler %filter\n"
                             "%both = OpSampledImage %sampled %i %s\n"
                             "%first = OpImageSampleImplicitLod %f32x4 %both %origin\n"
                             "%second = OpImageSampleImplicitLod %f32x4 %both %first\n"
                             "OpBranch %header\n"
                             "%header = OpLabel\n"
                             "%x = OpPhi %f32 %one %entry %y %again\n"
                             "%small = OpFOrdLessThan %bool %x %one\n"
                             "OpLoopMerge %single %again None\n"
                             "OpBranchConditional %small %left %right\n"
                             "%left = OpLabel\n"
                             "OpBranch %again\n"
                             "%right = OpLabel\n"
                             "OpBranch %single\n"
                             "%again = OpLabel\n"
                             "%y = OpFAdd %f32 %x %one\n"
                             "OpBranch %header\n"
                             "%single = OpLabel\n"
                             "%z = OpPhi %f32 %x %right %w %single\n"
                             "%w = OpFSub %f32 %z %one\n"
                             "%more = OpFOrdGreaterThan %bool %w %one\n"
                             "OpLoopMerge %done %single None\n"
                             "OpBranchConditional %more %single %done\n"
                             "%done = OpLabel\n"
                             "OpReturn\n"
                             "OpFunctionEnd\n";

static void build_nest(struct ir_builder *b)
{
    struct ir_construct loop, choice;
    struct ir_if branch = ir_if(b, ir_bool(b, true));
    ir_id counter = ir_variable(b, ir_type(b, IR_U32, 1), 0);

    ir_loop(b, &loop);
    ir_switch(b, &choice, ir_load(b, counter));
    ir_case(b, &choice, IR_LIST(1, 2), false);
    ir_continue(b);
    ir_case(b, &choice, IR_NONE, true);
    ir_end_switch(b, &choice);
    ir_continuing(b, &loop);
    ir_end_loop(b, &loop, ir_bool(b, true));
    ir_id loaded = ir_load(b, counter);
    ir_else(b, &branch);
    ir_end_if(b, &branch);
    ir_store(b, counter, ir_if_phi(b, &branch, loaded, ir_u32(b, 0)));
}

/* Builds above the place with this number, and counts it down to below zero if there is one. */
static void build_at_place(struct ir_module *module, void *data)
{
    struct ir_builder b = ir_builder_for(module);
    int *place = data;

    IR_FOR_EACH_IN(inst, module, IR_FUNCTIONS) {
        bool in_block = ir_def(module, inst->parent)->op == IR_OP(Label);

        if (in_block && inst->op != IR_OP(Phi) && (*place)-- == 0) {
            ir_place_before(&b, inst);
            build_nest(&b);
            return;
        }
    }
}

TEST(constructs_may_open_anywhere_in_a_block)
{
    int tried = 0;

    for (int left = -1; left < 0; tried++) {
        struct fixture fixture = {.edit = build_at_place, .data = &left};

        left = tried;
        assemble(&fixture, shapes);
        edit_and_validate(&fixture);
        job_free(&fixture.job);
    }
    assert_int_equal(tried, 19);
}

static const char globals[] = COMPUTE_PREAMBLE "OpDecorate %6 ArrayStride 4\n"
                                               "OpDecorate %7 SpecId 0\n"
                                               "%2 = OpTypeVoid\n"
                                               "%3 = OpTypeFunction %2\n"
                                               "%4 = OpTypeInt 32 0\n"
                                               "%5 = OpConstant %4 2\n"
                                               "%6 = OpTypeArray %4 %5\n"
                                               "%7 = OpSpecConstant %4 9\n"
                                               "%8 = OpTypePointer Private %4\n"
                                               "%9 = OpVariable %8 Private\n"
                                               "%10 = OpTypeFloat 32\n"
                                               "%1 = OpFunction %2 None %3\n"
                                               "%11 = OpLabel\n"
                                               "%12 = OpIAdd %4 %5 %7\n"
                                               "OpReturn\n"
                                               "OpFunctionEnd\n";

static const char *edit_globals(struct fixture *fixture)
{
    assemble(fixture, globals);
    return edit_and_validate(fixture);
}

static void check_reuse(struct ir_module *module, void *data)
{
    struct ir_builder b = ir_builder_for(module);

    (void)data;
    assert_int_equal(ir_type(&b, IR_U32, 1), 4);
    assert_int_equal(ir_u32(&b, 2), 5);
    assert_int_not_equal(ir_u32(&b, 9), 7);

    ir_id plain = ir_intern(&b, IR_OP(TypeArray), 0, IR_LIST(4, 5));
    assert_int_not_equal(plain, 6);
    assert_int_equal(ir_intern(&b, IR_OP(TypeArray), 0, IR_LIST(4, 5)), plain);
    ir_decorate(module, plain, SpvDecorationArrayStride, IR_LIST(16));
    assert_int_not_equal(ir_intern(&b, IR_OP(TypeArray), 0, IR_LIST(4, 5)), plain);
}

TEST(only_undecorated_definitions_are_reused)
{
    struct fixture fixture = {.edit = check_reuse};

    edit_globals(&fixture);
    job_free(&fixture.job);
}

static void retype_variable(struct ir_module *module, void *data)
{
    struct ir_builder b = ir_builder_for(module);

    (void)data;
    ir_set_argument(module, ir_def(module, 8), 1, ir_type(&b, IR_F32, 2));
}

TEST(a_definition_rises_above_its_new_user)
{
    struct fixture fixture = {.edit = retype_variable};

    assert_non_null(strstr(edit_globals(&fixture), "%10 = OpTypeFloat 32\n"
                                                   "%13 = OpTypeVector %10 2\n"
                                                   "%8 = OpTypePointer Private %13\n"));
    job_free(&fixture.job);
}

static unsigned count_uses(struct ir_module *module, ir_id id)
{
    unsigned count = 0;

    IR_FOR_EACH_USE(use, module, id)
        count++;
    return count;
}

static void check_uses(struct ir_module *module, void *data)
{
    struct ir_builder b = ir_builder_for(module);

    (void)data;
    /* The literal 2 of %5 and the stride 4 are not uses of %2 and %4. */
    assert_int_equal(count_uses(module, 2), 1);
    assert_int_equal(count_uses(module, 4), 2);
    ir_place_before(&b, ir_def(module, 12));
    ir_id square = ir_multiply(&b, 7, 7);
    assert_int_equal(count_uses(module, 7), 4);
    IR_FOR_EACH_USE(use, module, 7) {
        if (!ir_only_describes(module, use->inst))
            ir_set_argument(module, use->inst, use->index, 5);
    }
    assert_int_equal(count_uses(module, 7), 1);
    assert_int_equal(count_uses(module, 5), 5);
    ir_remove(module, ir_def(module, square));
    assert_int_equal(count_uses(module, 5), 3);
}

TEST(uses_follow_edits)
{
    struct fixture fixture = {.edit = check_uses};

    assert_non_null(strstr(edit_globals(&fixture), "%12 = OpIAdd %4 %5 %5\n"));
    job_free(&fixture.job);
}

static void add_function_that_always_returns(struct ir_module *module, void *data)
{
    struct ir_builder b = ir_builder_for(module);
    ir_id parameter;

    (void)data;
    ir_id function = ir_function(&b, 4, IR_LIST(4), &parameter);
    struct ir_if branch = ir_if(&b, ir_convert(&b, IR_BOOL, parameter));
    ir_return(&b, parameter);
    ir_else(&b, &branch);
    ir_return(&b, 5);
    ir_end_if(&b, &branch);
    assert_false(b.reachable);
    ir_end_function(&b);

    ir_place_before(&b, ir_def(module, 12));
    ir_call(&b, function, IR_LIST(7));
}

TEST(a_merge_that_nothing_reaches_is_unreachable)
{
    struct fixture fixture = {.edit = add_function_that_always_returns};

    assert_non_null(strstr(edit_globals(&fixture), "OpUnreachable\nOpFunctionEnd"));
    job_free(&fixture.job);
}

static void add_constant(struct ir_module *module, void *data)
{
    struct ir_builder b = ir_builder_for(module);

    (void)data;
    ir_u32(&b, 77);
}

TEST(the_id_bound_is_never_passed)
{
    struct fixture fixture = {.edit = add_constant};

    assemble(&fixture, globals);
    ((uint32_t *)fixture.code.words)[3] = IR_BOUND_LIMIT;
    assert_false(try_edit(&fixture));
    assert_int_equal(fixture.job.failure.kind, FAILURE_LIMIT);
    job_free(&fixture.job);
}

static void add_constants_without_end(struct ir_module *module, void *data)
{
    struct ir_builder b = ir_builder_for(module);

    for (uint32_t *count = data;; ++*count)
        ir_u32(&b, *count);
}

TEST(growth_ends_at_a_limit)
{
    uint32_t count = 0;
    struct fixture fixture = {.edit = add_constants_without_end, .data = &count};

    assemble(&fixture, globals);
    assert_false(try_edit(&fixture));
    assert_int_equal(fixture.job.failure.kind, FAILURE_LIMIT);
    /* Each takes 16 bytes, and the limit is 1 MiB and 64 times the module. */
    assert_in_range(count * 16, 1 << 20, (1 << 20) + 64 * fixture.code.size);
    job_free(&fixture.job);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(constructs_may_open_anywhere_in_a_block),
        cmocka_unit_test(only_undecorated_definitions_are_reused),
        cmocka_unit_test(a_definition_rises_above_its_new_user),
        cmocka_unit_test(uses_follow_edits),
        cmocka_unit_test(a_merge_that_nothing_reaches_is_unreachable),
        cmocka_unit_test(the_id_bound_is_never_passed),
        cmocka_unit_test(growth_ends_at_a_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
