#include "tests/support/pass_check.h"

#include "tests/support/judge.h"
#include "tests/support/support.h"

size_t pass_variants(struct arena *arena, const char *variants[PASS_VARIANT_LIMIT])
{
    size_t count = 0;

    /* These stay when everything else is expanded too. */
    variants[count++] = "expand=OpCompositeExtract+OpBitcast+OpSelect+OpIAdd+OpBitwiseAnd+OpFMul";
    for (unsigned i = 0; i < pass_count; i++) {
        const char *name = pass_registry[i]->name;
        const struct pass_parameter *parameter = &pass_registry[i]->parameter;

        if (!pass_registry[i]->rewrite && !pass_registry[i]->run)
            continue;
        if (count + 1 + pass_choice_count(parameter) > PASS_VARIANT_LIMIT)
            test_fail("the passes have too many choices");
        if (parameter->kind == PASS_PARAMETER_NONE || parameter->fallback)
            variants[count++] = name;
        else if (parameter->kind == PASS_PARAMETER_NUMBER)
            variants[count++] = test_format(arena, "%s=%u", name, parameter->most);
        else if (pass_takes_instructions(pass_registry[i]))
            variants[count++] = test_format(arena, "%s=*", name);
        for (size_t c = 0; c < pass_choice_count(parameter); c++) {
            if (!parameter->fallback || strcmp(parameter->fallback, parameter->choices[c]) != 0)
                variants[count++] = test_format(arena, "%s=%s", name, parameter->choices[c]);
        }
    }
    return count;
}

struct pass_check pass_check(struct arena *arena, const struct pass_list *list,
                             const char *environment, const char *flags, struct code code)
{
    struct pass_list_result result = pass_list_run(arena, list, code);
    struct pass_check check = {code};

    if (result.failure.kind) {
        check.gave_up = result.outcome.running < 0 ? NULL : pass_registry[result.outcome.running];
        check.complaint =
            test_format(arena, "%s gave up: %s", check.gave_up ? check.gave_up->name : "the IR",
                        result.failure.message);
        return check;
    }
    for (unsigned i = 0; i < pass_count; i++)
        check.refused |= result.outcome.tallies[i].refusals != 0;
    if (code_equal(result.code, code))
        return check;

    check.code = result.code;
    if (!pass_list_is_triggered(list, code))
        check.complaint = "it changed, but the layer's scan finds no trigger in it";
    else if (pass_set_is_empty(&result.outcome.changed))
        check.complaint = "it changed, but no pass says so";
    else
        check.complaint = judge_validate(arena, environment, flags, result.code);
    return check;
}
