/* The length that clamp-array-index gives an unsized array of descriptors. A case has no pipeline.
 */
#include "ir/builder/flow.h"
#include "ir/decorations.h"
#include "passes/walk.h"
#include "tests/unit.h"

struct trial {
    const char *value;
    struct pass_binding in_layout;
    uint64_t length; /* 0 if the index stays as it is */
};

static void check_length(struct job *job, void *data)
{
    const struct trial *trial = data;
    struct ir_builder builder = ir_builder_for(ir_create(job, IR_VERSION(1, 5))), *b = &builder;
    ir_id sampler = ir_intern(b, IR_OP(TypeSampler), 0, IR_NONE), index;
    ir_id array = ir_intern(b, IR_OP(TypeRuntimeArray), 0, IR_LIST(sampler));
    ir_id variable = ir_global_variable(b, SpvStorageClassUniformConstant, array, 0);
    ir_id index_type = ir_type(b, IR_U32, 1);

    ir_decorate(b->module, variable, SpvDecorationDescriptorSet, IR_LIST(1));
    ir_decorate(b->module, variable, SpvDecorationBinding, IR_LIST(2));
    ir_function(b, ir_void_type(b), IR_LIST(index_type), &index);
    const struct ir_inst *chain = ir_def(b->module, ir_access(b, variable, IR_LIST(index)));
    ir_end_function(b);

    struct pass_value values[PASS_LIMIT] = {0};
    struct pass_pipeline pipeline = {.bindings = &trial->in_layout, .binding_count = 1};
    struct pass_request request = {
        .values = values, .device = &pass_offline_device, .pipeline = &pipeline};
    struct pass_outcome outcome = {0};
    unsigned pass = (unsigned)pass_find("clamp-array-index");
    char why[256];

    assert_true(
        pass_parse_value(pass_registry[pass], trial->value, &values[pass], why, sizeof why));
    pass_set_add(&request.passes, pass);
    pass_walk(b->module, &request, &outcome);

    const struct ir_inst *clamp = ir_def(b->module, chain->arguments[1]);
    uint64_t last;
    bool is_clamped =
        clamp->op == IR_GLSL(UMin) && ir_read_constant(b, clamp->arguments[1], 0, &last);
    assert_int_equal(is_clamped ? last + 1 : 0, trial->length);
}

TEST(the_lesser_of_the_layout_and_the_rule_holds)
{
    struct trial trials[] = {
        {NULL, {1, 2, 8}, 8},
        {"descriptors", {2, 1, 8}, 0},
        {"private+workgroup", {1, 2, 8}, 0},
        {"resources:5", {1, 2, 8}, 0},
        {"samplers:5", {1, 2, 8}, 5},
        {"samplers:50", {1, 2, 8}, 8},
        {"samplers:50", {1, 3, 8}, 50},
    };

    for (size_t i = 0; i < COUNT_OF(trials); i++) {
        struct job job = {0};

        assert_true(job_run(&job, check_length, &trials[i]));
        job_free(&job);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_lesser_of_the_layout_and_the_rule_holds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
