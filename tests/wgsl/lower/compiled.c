#include "tests/wgsl/lower/compiled.h"

struct ir_target oldest_target(void)
{
    uint32_t substituted = 1u << IR_FEATURE_DEMOTE | 1u << IR_FEATURE_INPUT_OUTPUT_16BIT |
                           1u << IR_FEATURE_INTEGER_DOT_PRODUCT |
                           1u << IR_FEATURE_UNIFORM_STANDARD_LAYOUT;

    return (struct ir_target){
        .version = IR_VERSION(1, 0),
        .features = ((1u << IR_FEATURE_SUBGROUP_EXTENDED_TYPES) - 1) & ~substituted,
    };
}

static void work(struct job *job, void *data)
{
    struct compiled *c = data;
    const struct wgsl_module *module = wgsl_check(job, &c->source, &c->diagnostics);

    if (wgsl_needs_pipeline(module))
        module = wgsl_check_pipeline(job, &c->source, &c->pipeline, &c->target, &c->diagnostics);
    c->output = wgsl_lower(module, &c->target, &c->options);
    struct ir_words words = ir_emit(c->output.module);
    c->code = (struct code){words.words, words.count * sizeof *words.words};
}

const char *compile(struct compiled *compiled)
{
    return job_run(&compiled->job, work, compiled) ? NULL : compiled->job.failure.message;
}

struct wgsl_source source_of(const char *text)
{
    return (struct wgsl_source){"test.wgsl", text, strlen(text)};
}

unsigned count_of(const struct ir_module *module, ir_op op)
{
    unsigned count = 0;

    IR_FOR_EACH(inst, &module->markers[0], &module->markers[IR_SECTION_COUNT])
        count += inst->op == op;
    return count;
}
