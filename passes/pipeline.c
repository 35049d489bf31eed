/* What a pass may ask of the pipeline that a shader is mended for. */
#include "passes/pass.h"

#include <stdlib.h>

const struct pass_pipeline pass_default_pipeline = {0};

unsigned pass_index_of_freeze(void)
{
    return (unsigned)pass_find("freeze-spec-constants");
}

const struct pass_pipeline *pass_ask_pipeline(struct pass_context *pass)
{
    if (pass->pipeline && !pass->pipeline->is_pending)
        return pass->pipeline;
    pass->tally->lacks_pipeline = true;
    return NULL;
}

int pass_compare_bindings(const void *a, const void *b)
{
    const struct pass_binding *x = a, *y = b;

    if (x->set != y->set)
        return x->set < y->set ? -1 : 1;
    return (x->binding > y->binding) - (x->binding < y->binding);
}

uint32_t pass_descriptor_count(struct pass_context *pass, uint32_t set, uint32_t binding)
{
    const struct pass_pipeline *pipeline = pass_ask_pipeline(pass);

    if (!pipeline || !pipeline->binding_count)
        return 0;

    const struct pass_binding key = {set, binding};
    const struct pass_binding *found = bsearch(&key, pipeline->bindings, pipeline->binding_count,
                                               sizeof key, pass_compare_bindings);
    return found ? found->count : 0;
}
