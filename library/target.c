#include "library/target.h"

#include "base/names.h"
#include "base/parse.h"

/* What each version adds that bears on our output. Vulkan, "Versions and Formats" and "Feature
 * Requirements". 1.2 also has uniformBufferStandardLayout, which has to be listed: we can do
 * without it, and no capability would show a validator or a program that a module counts on it. */
static const struct {
    const char *name;
    uint32_t spirv;
    const char *adds;
} versions[] = {
    {"vulkan1.0", IR_VERSION(1, 0)},
    {"vulkan1.1", IR_VERSION(1, 3), "VK_SUBGROUP_FEATURE_BASIC_BIT,VK_SHADER_STAGE_COMPUTE_BIT"},
    {"vulkan1.2", IR_VERSION(1, 5), "shaderSubgroupExtendedTypes"},
    {"vulkan1.3", IR_VERSION(1, 6),
     "shaderDemoteToHelperInvocation,shaderIntegerDotProduct,subgroupSizeControl,"
     "computeFullSubgroups,maintenance4"},
    {"vulkan1.4", IR_VERSION(1, 6),
     "imageCubeArray,sampleRateShading,fragmentStoresAndAtomics,storageBuffer16BitAccess"},
};

/* The properties beside subgroup operations: subgroupSupportedStages, and float controls. */
static const struct property {
    const char *name;
    uint32_t subgroup_stages;
    uint8_t round_to_even_widths, denorm_preserve_widths, signed_zero_inf_nan_widths;
} properties[] = {
    {"VK_SHADER_STAGE_FRAGMENT_BIT", .subgroup_stages = IR_STAGE_FRAGMENT},
    {"VK_SHADER_STAGE_COMPUTE_BIT", .subgroup_stages = IR_STAGE_COMPUTE},
    {"shaderRoundingModeRTEFloat16", .round_to_even_widths = PASS_WIDTH_16},
    {"shaderRoundingModeRTEFloat32", .round_to_even_widths = PASS_WIDTH_32},
    {"shaderRoundingModeRTEFloat64", .round_to_even_widths = PASS_WIDTH_64},
    {"shaderDenormPreserveFloat16", .denorm_preserve_widths = PASS_WIDTH_16},
    {"shaderDenormPreserveFloat32", .denorm_preserve_widths = PASS_WIDTH_32},
    {"shaderDenormPreserveFloat64", .denorm_preserve_widths = PASS_WIDTH_64},
    {"shaderSignedZeroInfNanPreserveFloat16", .signed_zero_inf_nan_widths = PASS_WIDTH_16},
    {"shaderSignedZeroInfNanPreserveFloat32", .signed_zero_inf_nan_widths = PASS_WIDTH_32},
    {"shaderSignedZeroInfNanPreserveFloat64", .signed_zero_inf_nan_widths = PASS_WIDTH_64},
};

/* All that may be listed, in this order, and then Vulkan's features. */
enum {
    FIRST_OPERATION = COUNT_OF(properties),
    FIRST_FEATURE = FIRST_OPERATION + IR_FEATURE_COUNT - IR_FEATURE_SUBGROUP_BASIC,
};

static struct names list_names(struct job *job)
{
    size_t count = FIRST_FEATURE + vulkan_feature_count;
    const char **names = JOB_NEW_ARRAY(job, const char *, count);

    for (unsigned i = 0; i < count; i++)
        names[i] = i < FIRST_OPERATION ? properties[i].name
                   : i < FIRST_FEATURE
                       ? ir_feature_name(IR_FEATURE_SUBGROUP_BASIC + i - FIRST_OPERATION)
                       : vulkan_feature_names[i - FIRST_FEATURE];
    return (struct names){names, count, sizeof *names};
}

static void add_property(struct library_target *target, const struct property *property)
{
    target->for_compiler.subgroup_stages |= property->subgroup_stages;
    target->for_plan.for_passes.round_to_even_widths |= property->round_to_even_widths;
    target->for_plan.for_passes.denorm_preserve_widths |= property->denorm_preserve_widths;
    target->for_plan.for_passes.signed_zero_inf_nan_widths |= property->signed_zero_inf_nan_widths;
}

static void add_list(struct job *job, struct library_target *target, struct names names,
                     const char *list)
{
    for (const char *item; (item = parse_next_item(job, &list, ','));) {
        if (text_after(item, "vulkan1"))
            job_fail(job, FAILURE_MALFORMED, "a target has only one version of Vulkan");
        unsigned index = names_require(job, names, "feature", item);

        if (index < FIRST_OPERATION)
            add_property(target, &properties[index]);
        else if (index >= FIRST_FEATURE)
            feature_set_add(&target->for_plan.features, index - FIRST_FEATURE);
        else if (target->for_compiler.version < IR_VERSION(1, 3))
            job_fail(job, FAILURE_MALFORMED, "%s needs vulkan1.1 or later", item);
        else
            target->for_compiler.features |=
                1u << (IR_FEATURE_SUBGROUP_BASIC + index - FIRST_OPERATION);
    }
}

struct reading {
    struct library_target *target;
    const char *text;
};

static void read_target(struct job *job, void *data)
{
    const struct reading *reading = data;
    struct library_target *target = reading->target;
    const char *rest = reading->text, *first = parse_next_item(job, &rest, ',');
    int version = first ? names_find(NAMES_OF(versions, name), first) : -1;

    if (version < 0)
        job_fail(job, FAILURE_MALFORMED, "a target starts with one of %s to %s, not \"%.80s\"",
                 versions[0].name, versions[COUNT_OF(versions) - 1].name, first ? first : "");

    /* The range of subgroup sizes is the pipeline's to check. */
    *target = (struct library_target){
        .for_compiler = {.version = versions[version].spirv,
                         .least_subgroup_size = ir_offline_target.least_subgroup_size,
                         .greatest_subgroup_size = ir_offline_target.greatest_subgroup_size},
        .for_plan.for_passes = {.rounding_independence = PASS_INDEPENDENT_NONE,
                                .denorm_independence = PASS_INDEPENDENT_NONE},
    };
    memcpy(target->for_plan.for_passes.point_size_range, pass_offline_device.point_size_range,
           sizeof pass_offline_device.point_size_range);

    struct names names = list_names(job);
    for (int i = 0; i <= version; i++)
        add_list(job, target, names, versions[i].adds);
    add_list(job, target, names, rest);

    for (unsigned i = 0; i < IR_FEATURE_SUBGROUP_BASIC; i++) {
        if (feature_set_has_named(&target->for_plan.features, ir_feature_name(i)))
            target->for_compiler.features |= 1u << i;
    }
    /* The layer does not go by this feature, because of the driver in write_point_size.c. */
    target->for_compiler.has_default_point_size =
        feature_set_has_named(&target->for_plan.features, "maintenance5");
    target->for_plan.for_passes.has_subgroup_shuffle =
        ir_target_has(&target->for_compiler, IR_FEATURE_SUBGROUP_SHUFFLE);
    target->for_plan.for_passes.has_subgroup_ballot =
        ir_target_has(&target->for_compiler, IR_FEATURE_SUBGROUP_BALLOT);
}

bool library_target_read(struct library_target *target, const char *text, struct failure *why)
{
    return job_run_once(read_target, &(struct reading){target, text}, why);
}
