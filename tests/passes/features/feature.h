/* SPIR-V's newer types and features, each as a way to bring it into a module that lacks it. */
#ifndef TESTS_PASSES_FEATURES_FEATURE_H
#define TESTS_PASSES_FEATURES_FEATURE_H

#include "tests/passes/runner/case.h"

struct edit;

struct feature {
    const char *name;
    unsigned floor; /* so many of its modules must be valid, or the test has lost its reach */

    /* Edits one line of a copy of the module, and says whether that brings the feature in. */
    bool (*edit)(struct edit *edit, struct line *line);
    const char *declarations[6];

    /* For a new type: which types it replaces, and its definition. There COMPONENT stands for the
     * old type's component, and COUNT for the id of their count. */
    bool (*replaces)(const struct line *type);
    const char *definition;

    uint32_t least_version; /* of SPIR-V, where the assembler insists on one */
    bool needs_vulkan_memory_model;
    enum rows {
        ROWS_NONE,       /* the meaning changes */
        ROWS_OWN_PASSES, /* a case's rows still hold after the passes that it names */
        ROWS_EACH_PASS,  /* and after any pass that does not alter the meaning */
    } rows;
    const char *extension; /* that the device needs for the rows, or NULL */
};

extern const struct feature features[];
extern const size_t feature_count;

typedef VECTOR(lines) module_list;

/* The whole modules that the feature makes of this one. Many are invalid. A new type replaces each
 * old one in turn, so that it meets old types as an operand and as a result, and then all. */
module_list feature_bring_in(struct job *job, const struct feature *feature,
                             const struct module *module);

/* The texts of cases that hold one instruction, in every form and with every scalar that might fit
 * it. Many are invalid. */
word_list instruction_cases(struct job *job, ir_op op);

#endif
