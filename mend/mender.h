/* What the steps of mending share. Other folders include mend/mend.h. */
#ifndef MEND_MENDER_H
#define MEND_MENDER_H

#include "base/text.h"
#include "config/plan/plan.h"
#include "mend/mend.h"
#include "mend/spirv_tools.h"

#include <stdatomic.h>

/* What is set after mender_create(), by whichever thread comes first. */
struct mender_state {
    atomic_bool record_started, dump_failed;
    atomic_bool polyfill_failed[PLAN_POLYFILL_LIMIT]; /* indexed like the plan's */
    _Atomic(struct record *) record;
    size_t record_size;
};

struct mender {
    const struct plan *plan;
    const struct settings *settings;
    bool offline;

    /* Every shader has to be looked at, even if the plan cannot change it. */
    bool sees_all;
    bool selects_by_hash;

    const struct spirv_tools *tools; /* NULL if they are not needed, or not to be had */
    void *companion;                 /* the library that holds them, if we opened it */
    unsigned optimiser;              /* the registry index of spirv-opt */

    struct digest fingerprint;
    struct mender_state *state;
};

/* One shader on its way. */
struct mending {
    const struct mender *mender;
    const struct mend_input *input;
    struct arena *arena; /* the caller's */
    const struct log *log;

    struct shader shader; /* as the selectors see it; its hash is 0 until someone needs it */
    struct selection selection;

    /* What stands if mending fails: the input, or what its WGSL was compiled to. */
    struct code original;
    struct mend_entries original_entries;
    const char *diagnostics;

    /* What the steps have come to so far, and by what means. */
    struct code code;
    struct mend_entries entries;
    bool awaits_pipeline;
    const struct replacement *replacement;
    struct pass_set applied;
    uint32_t polyfill_count;
    const struct polyfill *polyfills[PLAN_POLYFILL_LIMIT];

    bool incomplete;
    struct failure failure; /* why a step returned false */
};

static inline bool mending_is_wgsl(const struct mending *mending)
{
    return mending->input->wgsl.text;
}

/* The shader as it was received, SPIR-V or WGSL. */
struct received {
    const void *bytes;
    size_t size;
};

struct received mending_received(const struct mending *mending);
uint64_t mending_hash(struct mending *mending);

/* Fills in the selection, for the code as it now is. */
void mending_select(struct mending *mending);

/* Appends a selected pass as a user would write it: NAME or NAME=VALUE. */
void mending_append_pass(const struct mending *mending, unsigned index, struct text *text);

/* A line in the log, after the shader's name. */
void mending_log(struct mending *mending, enum log_level level, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* Says why something that was asked for is left out, and what the driver gets instead. */
void mending_warn(struct mending *mending, const char *format, ...) PRINTF_LIKE(2, 3);

/* Whether the code is no longer the original. */
bool mending_changed(const struct mending *mending);

/* Start with the first two members. The results are in the mending's arena. */
struct compilation {
    struct wgsl_source source;
    bool is_checked; /* it has passed wgsl_check() before */

    struct code code;
    struct mend_entries entries;
    bool is_placeholder;
    const char *diagnostics; /* also after a failure; may be NULL */
};

/* For the input's target and pipeline. On false, mending->failure holds the error's first line. */
bool compile_wgsl(struct mending *mending, struct compilation *compilation);

/* --- The steps, in their order. Those that return false have set mending->failure. --- */

void dump_original(struct mending *mending);
bool compile_original(struct mending *mending); /* only for WGSL */
void replace_code(struct mending *mending);
void optimise_code(struct mending *mending);
bool apply_passes(struct mending *mending);
bool validate_result(struct mending *mending);
void dump_result(struct mending *mending, const struct mend_result *result);

/* Sets mender->tools, if the plan or the settings have a use for them. */
void companion_open(struct mender *mender);

#endif
