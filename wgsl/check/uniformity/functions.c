#include "wgsl/check/checker.h"

enum wgsl_severity wgsl_uniformity_severity(const struct wgsl_expression *call,
                                            enum wgsl_uniformity_scope scope)
{
    enum wgsl_collective collective = call->overload->collective;

    if (scope == WGSL_SCOPE_SUBGROUP)
        return collective >= WGSL_COLLECTIVE_SUBGROUP
                   ? wgsl_call_severity(call, WGSL_RULE_SUBGROUP_UNIFORMITY)
                   : WGSL_OFF;
    if (collective == WGSL_COLLECTIVE_DERIVATIVE)
        return wgsl_call_severity(call, WGSL_RULE_DERIVATIVE_UNIFORMITY);
    return collective == WGSL_COLLECTIVE_BARRIER ? WGSL_ERROR : WGSL_OFF;
}

void wgsl_check_uniformity(struct wgsl_checker *checker)
{
    (void)checker;
}
