#include "cli/common/cures.h"

#include "cli/common/planning.h"
#include "cli/frame/command.h"
#include "ir/analysis/scan.h"
#include "ir/module.h"
#include "passes/walk.h"

#include <ctype.h>

const char *cure_item(struct arena *arena, unsigned index, const char *value)
{
    const char *name = pass_registry[index]->name;
    return value ? cli_format(arena, "%s=%s", name, value) : name;
}

struct cure {
    const char *item; /* "name" or "name=value" */
    unsigned index;
    struct pass_value value;
    struct ir_watch watch;
    bool changes; /* one of the shaders */
    struct cure *next;
};

static struct cure **add_cure(struct arena *arena, struct cure **end, unsigned index,
                              const char *value)
{
    struct cure *cure = cli_allocate(arena, 1, sizeof *cure);
    const struct pass *pass = pass_registry[index];
    struct pass_set alone = {0};
    char why[256];

    /* A pass that needs a free-form parameter is not tried, since its value cannot be guessed. */
    if (!pass_parse_value(pass, value, &cure->value, why, sizeof why))
        return end;
    cure->item = cure_item(arena, index, value);
    cure->index = index;
    pass_set_add(&alone, index);
    pass_watch_triggers(&cure->watch, &alone);
    *end = cure;
    return &cure->next;
}

/* Numbers that have cured games, and that a parameter's choices and default do not give. */
static const struct {
    const char *pass, *value;
} further_values[] = {
    {"bound-loops", "256"}, /* the default's turns, in every pixel, may still take too long */
    {"clamp-array-index", "resources:1000000+samplers:2048"}, /* Direct3D 12's largest heaps */
    {"clamp-tess-factors", "8"},
    {"subgroup-size-override", "1"}, /* no code path for subgroups takes that size */
};

/* "signed-zero-inf-nan" stands for "signed-zero-inf-nan32" and the other widths. */
static bool is_part_of_another_choice(const struct pass_parameter *parameter, const char *choice)
{
    for (unsigned i = 0; i < pass_choice_count(parameter); i++) {
        size_t length = strlen(parameter->choices[i]);

        if (!strncmp(choice, parameter->choices[i], length) &&
            isdigit((unsigned char)choice[length]))
            return true;
    }
    return false;
}

static struct cure **add_pass(struct arena *arena, struct cure **end, unsigned index,
                              enum cure_scope scope)
{
    const struct pass *pass = pass_registry[index];
    const struct pass_parameter *parameter = &pass->parameter;
    struct pass_value usual = {0};
    char why[256];

    if (scope == CURES_ALL || !pass_is_safe(pass) || parameter->in_safe)
        end = add_cure(arena, end, index, NULL);
    if (parameter->fallback)
        pass_parse_value(pass, NULL, &usual, why, sizeof why);
    for (unsigned i = 0; i < pass_choice_count(parameter); i++) {
        if (!(usual.number >> i & 1) &&
            !is_part_of_another_choice(parameter, parameter->choices[i]))
            end = add_cure(arena, end, index, parameter->choices[i]);
    }
    for (size_t i = 0; i < COUNT_OF(further_values); i++) {
        if (!strcmp(further_values[i].pass, pass->name))
            end = add_cure(arena, end, index, further_values[i].value);
    }
    return end;
}

struct cure *cures_list(struct arena *arena, enum cure_scope scope)
{
    struct cure *cures = NULL, **end = &cures;

    for (enum pass_class kind = 0; kind < PASS_CLASS_COUNT; kind++) {
        for (unsigned i = 0; i < pass_count; i++) {
            const struct pass *pass = pass_registry[i];

            if (pass->class == kind && !pass->is_diagnostic && (pass->rewrite || pass->run))
                end = add_pass(arena, end, i, scope);
        }
    }
    return cures;
}

struct ir_module *cure_apply(struct job *job, struct code shader, unsigned index,
                             struct pass_value value, bool *changes)
{
    struct ir_module *module = ir_lift(job, shader.words, shader.size);
    bool has_changed = pass_walk_alone(module, index, value, &pass_offline_device);

    if (changes)
        *changes = has_changed;
    return module;
}

struct test {
    struct cure *cure;
    struct code shader;
};

static void run_test(struct job *job, void *data)
{
    const struct test *test = data;
    struct cure *cure = test->cure;

    cure_apply(job, test->shader, cure->index, cure->value, &cure->changes);
}

void cures_test_on(struct cure *cures, struct code shader)
{
    for (struct cure *cure = cures; cure; cure = cure->next) {
        cure->changes |= !shader.words;
        if (!cure->changes && ir_scan(&cure->watch, shader.words, shader.size))
            job_run_once(run_test, &(struct test){cure, shader}, &(struct failure){0});
    }
}

struct strings cures_that_change(struct arena *arena, const struct cure *cures)
{
    struct strings items = {0};

    for (const struct cure *cure = cures; cure; cure = cure->next) {
        if (cure->changes)
            strings_add(arena, &items, cure->item);
    }
    return items;
}

struct strings cures_for_hang(struct arena *arena, struct strings items)
{
    struct strings chosen = {0};

    for (size_t i = 0; i < items.count; i++) {
        if (cli_find_pass(items.items[i]) == pass_find("bound-loops"))
            strings_add(arena, &chosen, items.items[i]);
    }
    return chosen;
}

struct strings cures_for(struct arena *arena, struct code shader)
{
    struct cure *cures = cures_list(arena, CURES_ALL);

    cures_test_on(cures, shader);
    return cures_that_change(arena, cures);
}
