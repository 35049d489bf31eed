#include "passes/registry.h"

#include "base/text.h"

#define PASS(name) extern const struct pass pass_##name;
#include "passes/order.inc"
#undef PASS

const struct pass *const pass_registry[] = {
#define PASS(name) &pass_##name,
#include "passes/order.inc"
#undef PASS
};

const unsigned pass_count = COUNT_OF(pass_registry);

_Static_assert(COUNT_OF(pass_registry) <= PASS_LIMIT, "struct pass_set is too small");

const char *const pass_class_names[PASS_CLASS_COUNT] = {"exact", "precise", "defining", "altering"};

int pass_find(const char *name)
{
    char first = text_lower(*name);

    for (unsigned i = 0; i < pass_count; i++) {
        const char *known = pass_registry[i]->name;

        if (*known == first && text_equal_ignoring_case(name, known))
            return (int)i;
    }
    return -1;
}

bool pass_is_safe(const struct pass *pass)
{
    bool needs_parameter = pass->parameter.kind != PASS_PARAMETER_NONE && !pass->parameter.fallback;

    return pass->class != PASS_ALTERING && !needs_parameter && !pass->features[0] &&
           !pass->changes_interface && !pass->not_in_safe && (pass->rewrite || pass->run);
}
