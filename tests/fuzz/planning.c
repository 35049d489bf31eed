#include "tests/fuzz/planning.h"

#include "config/plan/plan.h"

void try_planning(const struct database *database, const struct settings *settings)
{
    static const uint32_t words[] = {
        SpvMagicNumber,
        IR_VERSION(1, 0),
        0,
        2,
        0,
        2 << SpvWordCountShift | SpvOpCapability,
        SpvCapabilityShader,
        3 << SpvWordCountShift | SpvOpString,
        1,
        'a',
        4 << SpvWordCountShift | SpvOpEntryPoint,
        SpvExecutionModelFragment,
        1,
        'm',
    };
    struct shader shader = {1, words, sizeof words, .workgroups = &(struct workgroup){{8, 4, 1}},
                            .workgroup_count = 1};
    struct program program = {.executable = "game.exe", .engine = "vkd3d", .bits = 64};
    struct selection selection;
    struct arena arena = {0};
    struct failure why;
    struct device device;

    device_init_offline(&device);
    device_spoof(&device, "driver=mesa_llvmpipe,version=22.3.6", &why);
    struct plan *plan = plan_make(database, settings, &device, &program);
    if (!plan)
        return;
    for (uint32_t i = 0; i < plan->rule_count; i++)
        plan_explain_rule(plan, &plan->rules[i], &(struct text){.arena = &arena});
    plan_may_change(plan, words, sizeof words);
    plan_select(plan, &shader, &selection);
    plan_join_instructions(plan, &shader, &selection, &arena);
    plan_select_subgroups(plan, &shader, IR_STAGE_FRAGMENT);
    plan_free(plan);
    arena_free(&arena);
}
