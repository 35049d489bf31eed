/* The two ways to check a module. */
#include "wgsl/check/checker.h"

void wgsl_stop_at(struct wgsl_checker *checker, const struct wgsl_declaration *declaration)
{
    wgsl_note(checker->reporter, declaration->span, "'%s' is declared here",
              declaration->name->text);
    wgsl_stop(checker->reporter);
}

void wgsl_check_unique(struct wgsl_checker *checker, uint32_t group, uint32_t number,
                       const struct wgsl_span *span, const char *what)
{
    union map_value *slot =
        map_at(checker->job, &checker->first_uses, (uint64_t)group << 32 | number);

    if (slot->pointer) {
        wgsl_report(checker->reporter, WGSL_ERROR, *span, "this %s is used twice", what);
        wgsl_note(checker->reporter, *(const struct wgsl_span *)slot->pointer,
                  "the first use is here");
        wgsl_stop(checker->reporter);
    }
    slot->pointer = (void *)span;
}

static bool is_entry_point(const struct wgsl_declaration *declaration)
{
    return declaration->kind == WGSL_DECLARATION_FUNCTION &&
           (wgsl_attribute(declaration->attributes, WGSL_WORD_vertex) ||
            wgsl_attribute(declaration->attributes, WGSL_WORD_fragment) ||
            wgsl_attribute(declaration->attributes, WGSL_WORD_compute));
}

static _Noreturn void fail_entry_point(struct wgsl_checker *checker, const char *wanted)
{
    struct wgsl_declarations all = {0};

    VECTOR_FOR_EACH(struct wgsl_declaration *, global, &checker->module->globals) {
        if (is_entry_point(*global))
            VECTOR_PUSH(checker->job, &all, *global);
    }
    wgsl_fail_module(checker->reporter, "there is no entry point '%s'%s", wanted,
                     wgsl_near_declaration(checker, &all, wanted));
}

static struct wgsl_checker start(struct wgsl_module *module, const struct wgsl_source *source,
                                 const struct wgsl_pipeline *pipeline)
{
    struct job *job = module->reporter.job;
    const char *wanted = pipeline ? pipeline->entry_point : NULL;
    struct wgsl_checker checker = {job, module, &module->reporter, &module->types, pipeline};

    wgsl_parse(module, source);
    VECTOR_FOR_EACH(struct wgsl_declaration *, global, &module->globals) {
        if ((*global)->kind == WGSL_DECLARATION_OVERRIDE)
            VECTOR_PUSH(job, &module->overrides, *global);
        if (is_entry_point(*global) && (!wanted || !strcmp(wanted, (*global)->name->text)))
            VECTOR_PUSH(job, &module->entry_points, *global);
    }
    if (wanted && !module->entry_points.count)
        fail_entry_point(&checker, wanted);

    module->needs_pipeline = !pipeline && module->overrides.count;
    checker.usages = JOB_NEW_ARRAY(job, struct wgsl_usage, module->globals.count);
    checker.accesses = JOB_NEW_ARRAY(job, uint8_t, module->declaration_count);
    module->accesses = checker.accesses;
    return checker;
}

static void check_global(struct wgsl_checker *checker, void *declaration)
{
    checker->global = declaration;
    if (!checker->global->type)
        wgsl_check_declaration(checker, declaration);
}

static void recover_global(struct wgsl_checker *checker, struct wgsl_declaration *global)
{
    wgsl_inherit_flaws(global->global);
    checker->global = global;
    if (global->kind != WGSL_DECLARATION_BROKEN && !wgsl_recover(checker, check_global, global))
        global->kind = WGSL_DECLARATION_BROKEN;
    global->global->is_flawed |= global->kind == WGSL_DECLARATION_BROKEN;
    if (global->global->is_flawed)
        wgsl_report_undeclared(checker, global->global);
}

static void check_reached(struct wgsl_checker *checker, const struct wgsl_declarations *roots)
{
    struct wgsl_module *module = checker->module;

    wgsl_reach(module, roots, &module->ordered);
    VECTOR_FOR_EACH(struct wgsl_declaration *, global, &module->ordered) {
        if (checker->reporter->recovers)
            recover_global(checker, *global);
        else
            check_global(checker, *global);
    }
}

struct run {
    struct wgsl_module *module;
    const struct wgsl_source *source;
};

static void check_override_ids(struct wgsl_checker *checker, void *unused)
{
    (void)unused;
    wgsl_assign_override_ids(checker);
}

static void check_bindings(struct wgsl_checker *checker, void *run)
{
    wgsl_check_bindings(checker, ((const struct run *)run)->source->is_replacement);
}

static void check_aliasing(struct wgsl_checker *checker, void *unused)
{
    (void)unused;
    wgsl_check_aliasing(checker);
}

static void check_module(void *data)
{
    const struct run *run = data;
    struct wgsl_checker checker = start(run->module, run->source, NULL);

    check_reached(&checker, &run->module->globals);
    if (checker.reporter->recovers)
        wgsl_drop_flawed(&checker);
    wgsl_check_part(&checker, check_override_ids, NULL);
    wgsl_check_part(&checker, check_bindings, data);
    wgsl_check_part(&checker, check_aliasing, NULL);
    wgsl_check_uniformity(&checker);
}

const struct wgsl_module *wgsl_try_check(struct job *job, const struct wgsl_source *source,
                                         struct wgsl_diagnostics *diagnostics)
{
    struct run run = {wgsl_new_module(job, source, diagnostics, false), source};
    return wgsl_attempt(&run.module->reporter, check_module, &run) ? run.module : NULL;
}

const struct wgsl_module *wgsl_check(struct job *job, const struct wgsl_source *source,
                                     struct wgsl_diagnostics *diagnostics)
{
    struct run run = {wgsl_new_module(job, source, diagnostics, false), source};

    if (wgsl_attempt(&run.module->reporter, check_module, &run))
        return run.module;

    /* The first tree stays in the arena, so a second must fit beside it. */
    if (job->arena.reserved < ARENA_DEFAULT_CAP / 4) {
        *diagnostics = (struct wgsl_diagnostics){diagnostics->arena};
        run.module = wgsl_new_module(job, source, diagnostics, false);
        run.module->reporter.recovers = true;
        check_module(&run);
    }
    wgsl_give_up(&run.module->reporter);
}

static struct wgsl_module *check_entry_points(struct job *job, const struct wgsl_source *source,
                                              const struct wgsl_pipeline *pipeline,
                                              const struct wgsl_module *at_defaults,
                                              struct wgsl_diagnostics *diagnostics)
{
    struct wgsl_checker checker =
        start(wgsl_new_module(job, source, diagnostics, true), source, pipeline);
    struct wgsl_module *module = checker.module;

    module->at_defaults = at_defaults;

    /* An override's id depends on every other's, whether or not the entry points reach them. */
    struct wgsl_declarations used = {0};
    wgsl_reach(module, &module->overrides, &used);
    VECTOR_FOR_EACH(struct wgsl_declaration *, global, &used) {
        if ((*global)->kind != WGSL_DECLARATION_OVERRIDE)
            check_global(&checker, *global);
    }
    wgsl_assign_override_ids(&checker);
    check_reached(&checker, &module->entry_points);
    return module;
}

/* A pipeline need not specialize anything, so the defaults must pass too. */
const struct wgsl_module *wgsl_check_pipeline(struct job *job, const struct wgsl_source *source,
                                              const struct wgsl_pipeline *pipeline,
                                              const struct ir_target *target,
                                              struct wgsl_diagnostics *diagnostics)
{
    struct wgsl_module *at_defaults = check_entry_points(job, source, pipeline, NULL, diagnostics);

    if (pipeline->keeps == WGSL_KEEP_NONE ||
        !wgsl_choose_kept_overrides(at_defaults, target, pipeline->is_partial))
        return at_defaults;
    return check_entry_points(job, source, pipeline, at_defaults, diagnostics);
}
