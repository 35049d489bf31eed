/* A rule: when it applies, and what it does. docs/rules.md describes the format. */
#ifndef CONFIG_RULES_RULE_H
#define CONFIG_RULES_RULE_H

#include "base/json.h"
#include "base/text.h"
#include "base/vector.h"
#include "config/identity/vulkan_features.h"
#include "passes/registry.h"

/* Where something is written. Line 0 stands for the whole file. */
struct place {
    const char *file;
    uint32_t line;
};

struct place_text {
    char string[1024];
};

/* "FILE:LINE", or "FILE". */
struct place_text place_text(struct place place);

enum evidence {
    EVIDENCE_NONE,
    EVIDENCE_REPRODUCED,
    EVIDENCE_UPSTREAM,
    EVIDENCE_UNPROVEN,
    EVIDENCE_COUNT,
};

/* NULL for EVIDENCE_NONE. */
extern const char *const evidence_names[EVIDENCE_COUNT];

/* A pass to run, with its parameter. */
struct pass_choice {
    unsigned index;
    struct pass_value value;
};

typedef VECTOR(struct pass_choice) pass_choices;
typedef VECTOR(const char *) string_list;

/* What a rule's `skip`, or SHADERMEND_SKIP, leaves out. */
struct skip {
    struct pass_set passes;
    string_list rules; /* ids, globs or `built-in` */
};

/* In rising order of precedence, where a folder holds several files for one shader. */
enum replacement_format {
    REPLACEMENT_SPIRV,
    REPLACEMENT_ASSEMBLY,
    REPLACEMENT_WGSL,
    REPLACEMENT_GLSL
};

/* Which shaders a replacement is for. The replacements of one rule all go by the same. */
enum replacement_key {
    REPLACE_BY_HASH,
    REPLACE_BY_SELECTORS, /* all that its rule selects; `hash` is 0 */

    /* What `glsl-roundtrip` would make of the shader, from Pyroveil's cache. `hash` is Fossilize's,
     * or what replacement_key_of_entry() makes of that. */
    REPLACE_ROUNDTRIP,
};

/* `stage` is a VkShaderStageFlagBits, which enum ir_stage follows. */
uint64_t replacement_key_of_entry(uint64_t fossilize_hash, const char *entry_point, uint32_t stage);

struct replacement {
    enum replacement_key key;
    uint64_t hash;
    const char *path;
    enum replacement_format format;
    uint32_t line; /* in its rule's file */
};

/* Scalar types, as bits. Each covers its vectors too. */
enum polyfill_type {
    POLYFILL_BOOL = 1 << 0,
    POLYFILL_I32 = 1 << 1,
    POLYFILL_U32 = 1 << 2,
    POLYFILL_F16 = 1 << 3,
    POLYFILL_F32 = 1 << 4,
    POLYFILL_I8 = 1 << 5,
    POLYFILL_U8 = 1 << 6,
    POLYFILL_I16 = 1 << 7,
    POLYFILL_U16 = 1 << 8,

    /* Those that WGSL has. A polyfill must name any other, for which its body may be wrong. */
    POLYFILL_DEFAULT_TYPES = POLYFILL_I8 - 1,
};

/* WGSL that stands in for an instruction. Nothing in config/ compiles it. */
struct polyfill {
    const char *rule_id;
    ir_op op;
    uint32_t types;
    uint32_t input;           /* for OpLoad: 1 + its index in built_in_inputs, or 0 without one */
    uint32_t group_operation; /* SpvGroupOperation, for an instruction that has one */
    const char *source;       /* a NUL follows */
    size_t source_size;
    const char *file; /* the `wgsl_file`, or NULL if the rule holds the source */
    /* In the rule file: the member `wgsl` or `wgsl_file`. */
    struct place place;
};

/* What it replaces: the name of its built-in input, or else of its instruction. */
const char *polyfill_name(const struct polyfill *polyfill);

/* The options of the `wgsl` action. */
enum compiler_option { COMPILER_FLIP_Y, COMPILER_OPTION_COUNT };

struct compiler_options {
    bool values[COMPILER_OPTION_COUNT];
    bool given[COMPILER_OPTION_COUNT];
};

static inline bool compiler_options_any_given(const struct compiler_options *options)
{
    return memchr(options->given, true, sizeof options->given) != NULL;
}

/* The options of the `subgroups` action. A size of 0 requires none; the others are booleans. */
enum subgroup_option {
    SUBGROUP_SIZE,
    SUBGROUP_FULL,
    SUBGROUP_VARYING,
    SUBGROUP_UNLESS_REQUIRED,
    SUBGROUP_OPTION_COUNT,
};

extern const char *const subgroup_option_names[SUBGROUP_OPTION_COUNT];

struct subgroup_options {
    uint8_t values[SUBGROUP_OPTION_COUNT];
    bool given[SUBGROUP_OPTION_COUNT];
};

static inline bool subgroup_options_any_given(const struct subgroup_options *options)
{
    return memchr(options->given, true, sizeof options->given) != NULL;
}

/* Appends them as "size=32 full=true". */
void subgroup_options_format(struct text *text, const struct subgroup_options *options);

/* generate_rule_table.c writes each field of this structure and of those that it points to, but
 * for those that name files or that only a pyroveil.json can set. */
struct rule {
    const char *id;
    const char *why; /* NULL if the rule does not say */
    string_list links;
    enum evidence evidence;
    bool enabled, built_in;
    uint32_t index; /* in the database */
    struct place place;
    struct place switched_at; /* of the last {"id", "enabled"} for it; no file if there is none */

    const struct match *match; /* see config/rules/match.h */

    pass_choices passes;
    struct skip skip;
    struct feature_set emulate, hide_features;
    string_list hide_extensions;
    VECTOR(struct replacement) replacements;
    const char *roundtrip_cache; /* the folder that was listed for the replacements, or NULL */
    VECTOR(struct polyfill) polyfills;
    struct compiler_options compiler;
    struct subgroup_options subgroups;
    const char *dump; /* a name for rule_dump_folder(), or NULL */
};

/* Starts to write a rule file. Its object and its list of rules are left open. */
void rule_file_open(struct json_writer *json, const char *key);

/* Where the action `dump` saves shaders: under the user's state folder, since a rule file may come
 * from anybody. NULL for a user without a home. */
const char *rule_dump_folder(struct arena *arena, const char *name);

/* A pass that needs both sides of a stage interface, and that the rule's selectors may give to one
 * alone; or NULL. They may as well name both, so this is worth only a warning, which takes the
 * rule's place and id and the pass's name. */
const struct pass *rule_one_sided_pass(const struct rule *rule);

#define RULE_ONE_SIDED_WARNING                                                                     \
    "%s: \"%s\" selects shaders for %s, which must run on both sides of a stage interface or on "  \
    "neither"

/* In `skip` and SHADERMEND_ONLY, this stands for every rule that is compiled in. */
#define RULES_BUILT_IN "built-in"

/* Reads one item of a list of passes: a pass, `name=value` or a group. Anything else fails the job.
 */
void pass_choices_add(struct job *job, pass_choices *choices, const char *item);

/* Appends it as a user would write it: NAME or NAME=VALUE. */
void pass_choice_format(struct text *text, const struct pass_choice *choice);

/* A pass or a group. Anything else is taken to name rules, and must outlive `skip`. */
void skip_add(struct job *job, struct skip *skip, const char *item);

/* The format that a file's name promises; false if it promises none. */
bool replacement_format_of(const char *path, enum replacement_format *format);

/* A feature that the layer can emulate, and the pass that does the shaders' part. */
struct emulation {
    const char *feature, *pass;
};

enum { EMULATION_COUNT = 1 };

extern const struct emulation emulations[EMULATION_COUNT];

#endif
