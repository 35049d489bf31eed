#include "audit/variant.h"

#include "passes/walk.h"

struct application {
    struct code code;
    unsigned index;
    const char *value;
    const struct pass_device *device;
    struct code result;
};

static void apply(struct job *job, void *data)
{
    struct application *application = data;
    struct pass_value value;
    char why[256];

    if (!pass_parse_value(pass_registry[application->index], application->value, &value, why,
                          sizeof why))
        return;

    struct ir_module *module = code_lift(job, application->code);
    if (pass_walk_alone(module, application->index, value, application->device))
        application->result = code_emit(module, &job->arena);
}

struct code variant_with_pass(struct job *job, const struct auditor *auditor, struct code code,
                              const char *pass, const char *value)
{
    struct application application = {code, (unsigned)pass_find(pass), value,
                                      &audit_device_facts(auditor->device)->identity.for_passes};

    job_run(job, apply, &application);
    return application.result;
}
