#include "tests/fuzz/spirv_input.h"

#include "base/hash.h"
#include "mend/mend.h"
#include "mend/watch/watch.h"
#include "tests/support/support.h"

enum { GENERATOR_WORD = 2, CONSTANT_COUNT = 8, BINDING_COUNT = 8 };

/* The bits of that word. An assembler leaves them all 0, which runs all passes. */
enum {
    PASS_NUMBER = 0xFF,
    SOME_PASSES = 1 << 8,
    OTHER_DEVICE = 1 << 9,
    OTHER_PIPELINE = 1 << 10,
    AS_THE_LAYER = 3 << 11, /* both, so one input in four */
    WATCHED = 1 << 13,
};

struct choice {
    uint32_t word;
    struct pass_list list;
    struct pass_device device;
    struct pass_pipeline pipeline;
    struct pass_constant constants[CONSTANT_COUNT];
    struct pass_binding bindings[BINDING_COUNT];
};

static uint64_t random_for(const struct choice *choice, unsigned purpose)
{
    return hash_mix(choice->word, (uint64_t)purpose << 32);
}

static struct pass_value choose_value(const struct pass_parameter *parameter, uint64_t random)
{
    const uint32_t numbers[] = {parameter->least, parameter->most,
                                MIN(parameter->least + 7, parameter->most)};
    size_t choices = pass_choice_count(parameter);

    /* Some ids, or else every instruction that the module holds, which is slow. */
    if (parameter->kind == PASS_PARAMETER_INSTRUCTIONS)
        return random % 2 ? (struct pass_value){.number = 1, .text = "20+30+40+OpSelect"}
                          : (struct pass_value){0};
    if (choices)
        return (struct pass_value){1 + (uint32_t)(random % ((1u << choices) - 1)),
                                   "chosen",
                                   {(random >> 16) % 3, (random >> 24) % 5}};
    return (struct pass_value){.number = numbers[random % COUNT_OF(numbers)], .text = "chosen"};
}

static void choose_passes(struct choice *choice)
{
    unsigned number = choice->word & PASS_NUMBER;

    for (unsigned i = 0; i < pass_count; i++) {
        uint64_t random = random_for(choice, i);

        if (!number || (choice->word & SOME_PASSES ? random >> 63 : number % pass_count == i))
            pass_set_add(&choice->list.passes, i);
        choice->list.values[i] = choose_value(&pass_registry[i]->parameter, random);
    }
}

static void choose_device(struct choice *choice)
{
    uint64_t random = random_for(choice, PASS_LIMIT);
    unsigned widths = PASS_WIDTH_16 | PASS_WIDTH_32 | PASS_WIDTH_64;

    choice->device = (struct pass_device){
        .point_size_range = {1, 64},
        .has_subgroup_shuffle = random & 1,
        .has_subgroup_ballot = random & 2,
        .round_to_even_widths = random & widths,
        .denorm_preserve_widths = random >> 8 & widths,
        .signed_zero_inf_nan_widths = random >> 16 & widths,
        .rounding_independence = (random >> 24) % (PASS_INDEPENDENT_NONE + 1),
        .denorm_independence = (random >> 32) % (PASS_INDEPENDENT_NONE + 1),
        .conditions = (uint32_t)(random >> 40),
    };
    choice->list.device = &choice->device;
}

static void choose_pipeline(struct choice *choice)
{
    static const uint32_t values[] = {0,  1,          2,          3,          32,
                                      64, 0x3F800000, 0x7FC00000, 0x80000000, UINT32_MAX};

    for (uint32_t i = 0; i < CONSTANT_COUNT; i++)
        choice->constants[i] = (struct pass_constant){
            i, values[random_for(choice, 2 * PASS_LIMIT + i) % COUNT_OF(values)]};
    for (uint32_t i = 0; i < BINDING_COUNT; i++)
        choice->bindings[i] = (struct pass_binding){
            i / 4, i % 4, values[random_for(choice, 3 * PASS_LIMIT + i) % COUNT_OF(values)]};
    choice->pipeline = (struct pass_pipeline){false, choice->constants, CONSTANT_COUNT,
                                              choice->bindings, BINDING_COUNT};
    choice->list.pipeline = &choice->pipeline;
}

static void choose(struct code code, struct choice *choice)
{
    bool has_word = code.size / sizeof(uint32_t) > GENERATOR_WORD;

    *choice = (struct choice){has_word ? code.words[GENERATOR_WORD] : 0};
    choose_passes(choice);
    if (choice->word & OTHER_DEVICE)
        choose_device(choice);
    if (choice->word & OTHER_PIPELINE)
        choose_pipeline(choice);
}

static bool is_as_the_layer(const struct choice *choice)
{
    return (choice->word & AS_THE_LAYER) == AS_THE_LAYER;
}

/* RADV's rules, polyfills of each kind, and a rule with each selector. */
static const struct plan *layer_plan(void)
{
    static struct database database;
    static struct settings settings;
    static const struct plan *plan;
    struct failure why;

    if (plan)
        return plan;
    settings.log = silent_log;
    if (!settings_set(&settings, SETTING_AS_DRIVER, "driver=mesa_radv,version=25.2.8", &why) ||
        !database_add_built_in(&database) ||
        !database_add_path(&database, TESTS_FOLDER "/corpus/polyfills.json") ||
        !database_add_path(&database, TESTS_FOLDER "/config/every_key.json") ||
        database.problems.count || !(plan = plan_make(&database, &settings, NULL, NULL)))
        test_fail("the tests' rules give no plan");
    return plan;
}

static struct mend_result mend_as_the_layer(struct arena *arena, const struct choice *choice,
                                            struct code code)
{
    struct wgsl_override_value values[CONSTANT_COUNT];
    struct wgsl_pipeline pipeline = {NULL, values, CONSTANT_COUNT};
    struct mend_stage stage = {IR_STAGE_COMPUTE, choice->bindings, BINDING_COUNT};
    struct mend_input input = {code};

    for (uint32_t i = 0; i < CONSTANT_COUNT; i++)
        values[i] = (struct wgsl_override_value){NULL, choice->constants[i].id,
                                                 &choice->constants[i].bits, sizeof(uint32_t)};
    if (choice->list.pipeline) {
        input.pipeline = &pipeline;
        input.stage = &stage;
    }
    /* No shader runs, so the buffer is only an address. */
    if (choice->word & WATCHED)
        input.watch = watch_create((struct watch_target){.address = 1 << 20, .stages = UINT32_MAX});

    struct mend_result result = mend_shader(layer_plan(), &input, arena);
    if (input.watch)
        watch_destroy(input.watch);
    return result;
}

struct code mend_as_chosen(struct arena *arena, struct code code)
{
    struct choice choice;

    choose(code, &choice);
    if (is_as_the_layer(&choice))
        return mend_as_the_layer(arena, &choice, code).code;
    pass_list_is_triggered(&choice.list, code);

    struct pass_list_result result = pass_list_run(arena, &choice.list, code);
    return pass_set_is_empty(&result.outcome.changed) ? code : result.code;
}

struct code specialize_as_chosen(struct arena *arena, struct code code)
{
    struct choice choice;

    choose(code, &choice);
    choice.list.passes = (struct pass_set){0};
    pass_set_add(&choice.list.passes, pass_index_of_freeze());
    return pass_list_run(arena, &choice.list, code).code;
}

void describe_choice(struct arena *arena, struct code code)
{
    struct choice choice;

    choose(code, &choice);
    if (is_as_the_layer(&choice)) {
        fprintf(stderr, "mended as the layer does%s\n",
                choice.word & WATCHED ? ", and watched" : "");
        return;
    }
    struct pass_outcome outcome = pass_list_run(arena, &choice.list, code).outcome;
    for (unsigned i = 0; i < pass_count; i++) {
        if (pass_set_has(&outcome.changed, i))
            fprintf(stderr, "changed by %s, with the value %#x\n", pass_registry[i]->name,
                    choice.list.values[i].number);
    }
}
