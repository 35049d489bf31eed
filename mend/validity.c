#include "mend/validity.h"

#include "base/macros.h"
#include "ir/raw.h"

static const struct {
    const char *complaint;
    uint32_t stages; /* enum ir_stage; 0 for any */
} relaxed_rules[] = {
    /* maintenance8 allows it. */
    {"VUID-StandaloneSpirv-Offset-04663"},

    /* SPIRV-Tools 2025.1 takes the array of a mesh shader for a mistake. */
    {"VUID-CullPrimitiveEXT-CullPrimitiveEXT-07036", IR_STAGE_MESH},

    /* Outputs for each patch have locations of their own. */
    {"conflicting output location", IR_STAGE_TESSELLATION_CONTROL},
    {"conflicting input location", IR_STAGE_TESSELLATION_EVALUATION},
};

/* The validator asks for SPV_NV_name, and the module has its successor SPV_KHR_name. */
static bool has_promoted_extension(struct code code, const char *complaint)
{
    struct ir_raw raw = ir_raw_start(code.words, code.size);

    while (strstr(complaint, "requires one of these extensions") && ir_raw_next(&raw)) {
        const char *name = raw.opcode == SpvOpExtension ? ir_raw_string(&raw, 1) : NULL;
        const char *vendor = name ? strchr(name, '_') : NULL;
        const char *rest = vendor ? strchr(vendor + 1, '_') : NULL;

        if (rest && strstr(complaint, rest))
            return true;
    }
    return false;
}

enum spirv_validity validity_of(spirv_validator *validate, struct code code,
                                struct spirv_complaint *why)
{
    enum spirv_validity validity = validate(code, why);

    for (size_t i = 0; validity == SPIRV_INVALID && i < COUNT_OF(relaxed_rules); i++) {
        if (strstr(why->message, relaxed_rules[i].complaint) &&
            (!relaxed_rules[i].stages || relaxed_rules[i].stages & code_stages(code)))
            return SPIRV_UNREADABLE;
    }
    return validity == SPIRV_INVALID && has_promoted_extension(code, why->message)
               ? SPIRV_UNREADABLE
               : validity;
}
