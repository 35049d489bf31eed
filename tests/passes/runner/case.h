/* The runner of pass cases. read.c describes their format.
 *
 * A case runs as a job, so a failed check ends it through case_fail(). */
#ifndef TESTS_PASSES_RUNNER_CASE_H
#define TESTS_PASSES_RUNNER_CASE_H

#include "base/map.h"
#include "base/vector.h"
#include "tests/support/pass_list.h"
#include "vk/runner/runner.h"

typedef VECTOR(const char *) word_list;

static inline bool same(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

static inline bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* --- line.c: one instruction as text. Ids keep their '%'. --- */

struct line {
    const char *result; /* or NULL */
    const char *op;
    word_list operands;
    word_list decorations; /* each without its '@' */
    char sign;             /* '+', '-' or ' ' in a difference */
    bool supplied;         /* by the runner */
};

typedef VECTOR(struct line *) lines;

/* Splits at spaces, keeps strings whole and drops a comment. */
word_list split_words(struct job *job, const char *text, size_t length);

/* `text` has at least one word. */
struct line *line_from_words(struct job *job, word_list text);
struct line *line_format(struct job *job, const char *format, ...) PRINTF_LIKE(2, 3);
const char *line_text(struct job *job, const struct line *line);

/* The operand, or "" if there is none. */
const char *line_operand(const struct line *line, uint32_t index);

/* Decorations may come in any order, and a name may have lost its KHR or EXT. */
bool line_equal(const struct line *a, const struct line *b);

/* Values by name; NULL if absent. */
void *name_get(const struct map *map, const char *name);
void name_set(struct job *job, struct map *map, const char *name, const void *value);

/* --- number.c --- */

struct scalar {
    char kind; /* 'f', 'i', 'u' or 'b'; 0 for what is not a scalar */
    unsigned width;
};

/* "%f32" or "%bool". */
struct scalar scalar_named(const char *name);

bool number_parse(struct scalar type, const char *text, uint64_t *bits);
const char *number_text(struct job *job, struct scalar type, uint64_t bits);

/* Whether the bits are what an expected value of a row allows. */
bool number_matches(struct job *job, struct scalar type, const char *expected, uint64_t bits);

/* --- read.c: the file --- */

struct row {
    word_list inputs, outputs;
    unsigned line;
};

struct run {
    VECTOR(struct row) rows;
    bool mended_only;
    const char *stack; /* or NULL for both */
};

struct case_buffer {
    VkDescriptorType type;
    uint32_t binding;
    word_list contents;
};

struct case_texture {
    uint32_t binding;
    enum runner_shape shape;
};

struct stage {
    const char *name, *model;
    const char *lines[5]; /* capabilities and execution modes that it needs */
};

struct version {
    const char *name, *environment;
    uint32_t word;
};

struct test_case {
    struct job *job;
    const char *path;
    struct pass_list passes;
    const struct stage *stage;
    const struct version *version;
    uint32_t invocations;
    bool needs_current, is_invalid, refuses;
    VECTOR(struct case_buffer) buffers;
    VECTOR(struct case_texture) textures;

    lines given, expected;
    enum expectation { EXPECT_NOTHING, EXPECT_UNCHANGED, EXPECT_TEXT, EXPECT_CHANGES } expectation;
    size_t expectation_offset; /* in the file, after the section's heading */
    VECTOR(struct run) runs;
};

void case_read(struct test_case *test, const char *text);

/* Appends the .case files under a folder, or else the path itself. */
void case_collect(struct job *job, word_list *paths, const char *path);

/* Prints the message, which may be long, and ends the job. */
_Noreturn void case_fail(const struct test_case *test, const char *format, ...) PRINTF_LIKE(2, 3);

/* --- usual.c: types and constants whose names say what they are --- */

/* The definition of "%f32x3" or "%u32_7", or NULL if that is no such name. */
struct line *usual_definition(struct job *job, const char *name);

/* The reverse, for an instruction whose operands have their names; NULL if there is none. */
const char *usual_name(struct job *job, const struct line *line, const uint32_t *instruction);

/* One name for "%u32_0x10" and "%u32_16". */
const char *usual_canonical_name(struct job *job, const char *name);

/* "%f32" for "%f32_1.5", or NULL. */
const char *usual_type_of(struct job *job, const char *name);

/* --- compose.c: from the case's lines to a module --- */

/* A body that takes parameters or returns a value: the function %test. */
struct signature {
    const char *result; /* NULL if the case has no such function */
    word_list parameters;
};

struct module {
    struct code code;
    struct signature signature;
    struct map definitions; /* struct line, by name */
    word_list names;        /* by id */
    lines instructions;     /* in the order of the code */
};

/* With `for_rows`, %main feeds %test from a buffer instead of with zeros. */
struct module compose_module(const struct test_case *test, lines given, bool for_rows);

/* The options of spirv-val under which a case must be valid. */
#define CASE_VALIDATOR_FLAGS "--allow-localsizeid --uniform-buffer-standard-layout"

/* The validator's complaint with the ids' names, or NULL. */
const char *module_complaint(const struct test_case *test, const struct module *module,
                             struct code code);

/* --- rows.c: the shader that calls %test once for each row --- */

/* Its buffers' set. Each scalar takes 64 bits there. */
enum { ROWS_SET = 1 };

typedef VECTOR(struct scalar) scalars;

/* Appends the scalars of a type, in order. */
void rows_flatten(const struct test_case *test, const struct module *module, const char *type,
                  scalars *flat);

/* The globals and the body of %main. */
lines rows_write_main(const struct test_case *test, const struct module *module);

/* --- compare.c --- */

/* The lines that the case's expectation should hold. Fails the case if they differ, unless the
 * expectation is empty. */
const char *compare_text(const struct test_case *test, const struct module *original,
                         struct code mended);

/* The whole module as the expectation would spell it. */
const char *readable_text(const struct test_case *test, const struct module *original,
                          struct code code);

/* --- execute.c --- */

/* `what` names the module in a failure. */
void execute_run(const struct test_case *test, struct runner *runner, const struct run *run,
                 const struct module *module, struct code code, const char *what);

#endif
