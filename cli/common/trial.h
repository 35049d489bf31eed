/* A trial is a rule that is tried as a cure, and written to a rule file if it is one. */
#ifndef CLI_COMMON_TRIAL_H
#define CLI_COMMON_TRIAL_H

#include "cli/common/strings.h"
#include "config/rules/match.h"
#include "mend/mend.h"

/* Members of a rule's match, each at most once. */
struct match_keys {
    struct match_member {
        enum match_key key;
        struct strings values;
    } items[MATCH_KEY_COUNT];
    size_t count;
};

/* Adds nothing if there are no values. */
void match_keys_add(struct match_keys *keys, enum match_key key, struct strings values);

/* The keys that bind a rule to this driver, and to its version if that can be read. */
struct match_keys match_keys_of_driver(struct arena *arena, const struct device *device);

/* One rule, on top of all that applies anyway. All zeros is no rule. */
struct trial {
    bool skips;             /* `names` are left out, not added */
    struct strings names;   /* passes, or for a skip also rule ids */
    struct strings shaders; /* hashes; none for every shader */
    struct match_keys keys; /* further members of the match */
    bool switches;          /* it only switches on the rules that `names` lists */
};

/* The rule as an item of a file's list. `why` is NULL for one that is only tried. Switches are an
 * item each, and have neither `id` nor `why`. */
void trial_put_rule(struct json_writer *json, const struct trial *trial, const char *id,
                    const char *why);

/* A rule file with that rule alone. */
const char *trial_file(struct arena *arena, const struct trial *trial, const char *id,
                       const char *why);

struct named_trial {
    struct trial trial;
    const char *id, *why; /* the ids of one file differ */
};

/* A rule file with a rule for each. */
const char *trials_file(struct arena *arena, const struct named_trial *trials, size_t count);

/* Whether it leaves out or switches on a rule that hides or emulates something. */
bool trial_changes_device(const struct trial *trial, const struct database *database);

/* "with safe", "without wrap-switch, on 12 shaders". */
const char *trial_phrase(struct arena *arena, const struct trial *trial);

struct trial_result {
    struct code code; /* the input's own, if nothing has changed it */
    bool has_changed; /* one of the trial's passes has, and not only the rest of the plan */
    const char *why;  /* the rule is faulty, or the shader could not be mended; else NULL */
};

/* Mends a shader as the layer would if the plan's database ended in the trial's rule file, whose
 * very text is read. Nothing is logged or written, and the result is in `arena`. */
struct trial_result trial_mend(const struct plan *plan, const struct trial *trial,
                               struct mend_input input, struct arena *arena);

#endif
