/* The plan: what the rules and the settings come to, for one device and one program. It is
 * read-only, so any thread may use it without a lock. */
#ifndef CONFIG_PLAN_PLAN_H
#define CONFIG_PLAN_PLAN_H

#include "base/hash.h"
#include "base/text.h"
#include "config/identity/device.h"
#include "config/identity/program.h"
#include "config/rules/database.h"
#include "ir/analysis/scan.h"

#include <stdatomic.h>

enum rule_status {
    RULE_APPLIES,
    /* Everything matches but the driver version, which cannot be read. The rule gives only its
     * skips, and those of its passes that keep a shader's meaning. */
    RULE_VERSION_UNKNOWN,
    RULE_MISMATCH,
    RULE_DISABLED,
    RULE_SKIPPED,  /* by SETTING_SKIP or by another rule */
    RULE_NOT_ONLY, /* SETTING_ONLY does not name it */
};

struct plan_rule {
    const struct rule *rule;
    enum rule_status status;
    bool selects; /* it has shader selectors */
    const struct plan_rule *skipped_by;
};

static inline bool plan_rule_applies(const struct plan_rule *rule)
{
    return rule->status == RULE_APPLIES || rule->status == RULE_VERSION_UNKNOWN;
}

enum { PLAN_POLYFILL_LIMIT = 128 };

/* What offline output may use. Unlike a device's features, it decides no rule. */
struct plan_target {
    struct feature_set features;
    struct pass_device for_passes;
};

struct plan {
    const struct settings *settings;
    const struct database *database;
    bool has_device;
    struct device device; /* after SETTING_AS_DRIVER */
    struct program program;
    const struct plan_target *target; /* or NULL */

    /* Every rule of the database, in its order. */
    struct plan_rule *rules;
    uint32_t rule_count;

    /* All that some shader may get. */
    struct pass_set passes;
    VECTOR(const struct polyfill *) polyfills;
    VECTOR(const struct replacement *) replacements; /* of rules, then of SETTING_REPLACE */
    VECTOR(const struct rule *) subgroup_rules; /* whose action `subgroups` the device allows */
    string_list replacement_folders; /* those that were listed to find some, or should have been */

    struct pass_set skipped;     /* for every shader */
    struct pass_set unsupported; /* asked for, but the device lacks one of their features */
    struct pass_set mandatory;   /* those of emulation: a module that they fail on is unusable */

    struct feature_set needed; /* by the passes: the layer must enable them */
    struct feature_set emulated, hidden;
    string_list hidden_extensions;

    const char *dump_folder;      /* SETTING_DUMP, or else a rule's; NULL for none */
    const struct rule *dump_rule; /* that rule, or NULL */

    /* Its rules hide or emulate other things than those that the program has started under. */
    bool awaits_launch;

    bool has_compiler_options; /* for some shader in WGSL */
    bool needs_hash;           /* plan_select() may look at the shader's hash */

    bool selects_workgroups; /* plan_select() may look at the shader's workgroups */
    bool reads_layouts;      /* as one of its passes does */
    bool looks_at_stages;    /* some shader may have to be mended for each stage that uses it */

    bool sees_shaders; /* it may change or dump some */

    /* No shader is changed or dumped, and the device looks as it is. */
    bool is_empty;

    /* Of all that decides the words that the driver gets, the contents of replacements included,
     * for caches that bypass SPIR-V. */
    struct digest fingerprint;

    /* The triggers of `passes` and `polyfills`. */
    struct ir_watch watch;

    string_list warnings; /* which plan_make() has logged */

    struct actions *actions; /* see config/plan/actions.h */
    struct job job;
};

/* `device` is NULL where there is none: only SETTING_AS_DRIVER can then satisfy a rule's device
 * keys. `program` may be NULL too. Both are copied; the database and the settings must outlive the
 * plan. Returns NULL, and logs it, when memory has run out. */
struct plan *plan_make(const struct database *database, const struct settings *settings,
                       const struct device *device, const struct program *program);

/* The same without a device or a program. `target` may be NULL, and must outlive the plan. */
struct plan *plan_make_for_target(const struct database *database, const struct settings *settings,
                                  const struct plan_target *target);

/* The plan of other rules, or for the device as it was made, for a program that runs under
 * `earlier`. It hides and emulates what that one does, since the program has made its device by
 * then, and repeats none of its warnings. */
struct plan *plan_make_next(const struct database *database, const struct plan *earlier,
                            const struct device *device);

void plan_free(struct plan *plan);

/* The reason for the status, as a phrase: "driver is mesa_llvmpipe, not mesa_radv". */
void plan_explain_rule(const struct plan *plan, const struct plan_rule *entry, struct text *reason);

/* --- One shader. None of these locks or calls the system, or allocates without an arena. --- */

struct workgroup {
    uint32_t size[3];
};

static inline uint64_t workgroup_invocations(const struct workgroup *workgroup)
{
    return (uint64_t)workgroup->size[0] * workgroup->size[1] * workgroup->size[2];
}

struct shader {
    uint64_t hash; /* of the bytes as they were received, SPIR-V or WGSL */
    /* SPIR-V, which may be malformed. NULL for WGSL that is not compiled yet, on which no selector
     * but `shader` holds. */
    const uint32_t *words;
    size_t size; /* in bytes */

    /* If `words` are a replacement's, those that it stands for; else NULL. The selectors that name
     * a shader, `source` and `fossilize_hash`, go by these. */
    const uint32_t *replaced_words;
    size_t replaced_size;

    /* Of its entry points, as far as they are known. */
    const struct workgroup *workgroups;
    uint32_t workgroup_count;
};

/* What the plan holds for one shader. */
struct selection {
    struct pass_set passes;
    struct pass_value values[PASS_LIMIT]; /* by registry index; choices are in `number` alone */
    uint32_t polyfill_count;
    /* In the order of plan->polyfills. Where two fit one instruction, the later is meant. */
    const struct polyfill *polyfills[PLAN_POLYFILL_LIMIT];
    const struct replacement *replacement; /* or NULL */
    struct compiler_options compiler;
    bool sets_subgroups; /* only for plan_count_hits() */
};

/* The fast path: false if no pass, polyfill, replacement or choice of subgroups applies to these
 * words. It does not consider dumping. */
bool plan_may_change(const struct plan *plan, const uint32_t *words, size_t size);

void plan_select(const struct plan *plan, const struct shader *shader, struct selection *selection);

/* Subgroups belong to one stage, so the selector `stage` looks at that alone. */
struct subgroup_options plan_select_subgroups(const struct plan *plan, const struct shader *shader,
                                              enum ir_stage stage);

/* Whether that gives anything for some stage of the shader. */
bool plan_may_set_subgroups(const struct plan *plan, const struct shader *shader);

/* Completes a selection whose passes are to run. Where several rules list instructions for one
 * pass, plan_select() has left the last list, and this joins them all. False if memory has run out.
 */
bool plan_join_instructions(const struct plan *plan, const struct shader *shader,
                            struct selection *selection, struct arena *arena);

/* Adds one to hits[i] for each plan->rules[i] that asked for something in `done`, or whose `skip`
 * holds for the shader. `done` is the part of the selection that changed the shader. */
void plan_count_hits(const struct plan *plan, const struct shader *shader,
                     const struct selection *done, atomic_uint *hits);

#endif
