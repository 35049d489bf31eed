#include "tests/support/pass_list.h"

#include "base/text.h"
#include "ir/analysis/scan.h"
#include "ir/module.h"
#include "tests/support/support.h"

static const char *add_pass(struct arena *arena, struct pass_list *list, int index,
                            const char *value)
{
    char why[256];

    if (pass_takes_instructions(pass_registry[index]) && value && strcmp(value, "*") == 0)
        list->values[index] = (struct pass_value){0};
    else if (!pass_parse_value(pass_registry[index], value, &list->values[index], why, sizeof why))
        return test_format(arena, "%s: %s", pass_registry[index]->name, why);
    pass_set_add(&list->passes, index);
    return NULL;
}

static const char *add_name(struct arena *arena, struct pass_list *list, char *name)
{
    char *value = strchr(name, '=');

    if (value)
        *value++ = '\0';
    if (strcmp(name, "safe") == 0) {
        for (unsigned i = 0; i < pass_count; i++) {
            if (pass_is_safe(pass_registry[i]))
                add_pass(arena, list, (int)i, pass_registry[i]->parameter.in_safe);
        }
        return NULL;
    }
    int index = pass_find(name);
    return index < 0 ? test_format(arena, "there is no pass '%s'", name)
                     : add_pass(arena, list, index, value);
}

const char *pass_list_add(struct arena *arena, struct pass_list *list, const char *names)
{
    const char *complaint = NULL;

    while (*names && !complaint) {
        size_t length = strcspn(names, ",");
        if (length)
            complaint = add_name(arena, list, test_format(arena, "%.*s", (int)length, names));
        names += length + (names[length] == ',');
    }
    return complaint;
}

struct work {
    const struct pass_list *list;
    struct pass_list_result *result;
};

/* The value that "*" stands for; NULL if the module holds no instruction that the pass takes. */
static const char *all_taken(const struct ir_module *module, const struct pass *pass)
{
    struct text names = {.arena = &module->job->arena};

    for (ir_op op = 0; op != IR_UNKNOWN; op++) {
        if (module->held[op] && pass->parameter.takes(op))
            text_format(&names, "%s%s", names.length ? "+" : "", ir_op_name(op));
    }
    return names.length ? text_string(&names) : NULL;
}

static bool has_asterisk(const struct pass_list *list, unsigned index)
{
    return pass_takes_instructions(pass_registry[index]) && pass_set_has(&list->passes, index) &&
           !list->values[index].text;
}

static bool has_refusals(const struct pass_outcome *outcome)
{
    for (unsigned i = 0; i < pass_count; i++) {
        if (outcome->tallies[i].refusals)
            return true;
    }
    return false;
}

static void rewrite(struct job *job, void *data)
{
    const struct work *work = data;
    struct pass_list_result *result = work->result;
    struct pass_list list = *work->list;
    struct pass_request request = {list.passes, list.values,
                                   list.device ? list.device : &pass_offline_device,
                                   list.pipeline ? list.pipeline : &pass_default_pipeline};
    struct ir_module *module = ir_lift(job, result->code.words, result->code.size);

    for (unsigned i = 0; i < pass_count; i++) {
        if (has_asterisk(&list, i))
            list.values[i].text = all_taken(module, pass_registry[i]);
    }
    pass_walk(module, &request, &result->outcome);
    /* A pass that has tried and then refused may have left unused constants, which the layer drops.
     */
    if (pass_set_is_empty(&result->outcome.changed) && has_refusals(&result->outcome))
        return;
    struct ir_words emitted = ir_emit(module);
    result->code = (struct code){emitted.words, emitted.count * sizeof(uint32_t)};
}

struct pass_list_result pass_list_run(struct arena *arena, const struct pass_list *list,
                                      struct code code)
{
    struct pass_list_result result = {code, .outcome.running = -1};
    struct job job = {0};

    if (job_run(&job, rewrite, &(struct work){list, &result}))
        result.code.words = test_copy(arena, result.code.words, result.code.size);
    result.failure = job.failure;
    job_free(&job);
    return result;
}

bool pass_list_is_triggered(const struct pass_list *list, struct code code)
{
    struct ir_watch watch = {0};

    pass_watch_triggers(&watch, &list->passes);
    for (unsigned i = 0; i < pass_count; i++) {
        if (has_asterisk(list, i))
            return true;
        pass_watch_value(&watch, i, &list->values[i]);
    }
    return ir_scan(&watch, code.words, code.size);
}
