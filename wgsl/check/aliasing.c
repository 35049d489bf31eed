/* A function must not access one variable through two root identifiers if either access is a
 * write. WGSL #alias-analysis. */
#include "wgsl/check/checker.h"

void wgsl_record_access(struct wgsl_checker *checker, const struct wgsl_expression *view,
                        enum wgsl_access access)
{
    if (wgsl_view_access(view) != WGSL_READ_WRITE)
        return;
    struct wgsl_declaration *root = wgsl_root(view);
    checker->accesses[root->id] |= access;
    if (wgsl_view_space(view) == WGSL_SPACE_FUNCTION && access & WGSL_WRITE)
        VECTOR_PUSH(checker->job, &checker->module->local_writes, root->id);
}

/* What the callee does through one of its parameters. */
static enum wgsl_access access_through(const struct wgsl_checker *checker,
                                       const struct wgsl_expression *call, unsigned argument)
{
    return checker->accesses[call->declaration->function->parameters[argument]->id];
}

static bool conflicts(unsigned first, unsigned second)
{
    return first && second && (first | second) & WGSL_WRITE;
}

/* Functions are checked after their callees, so one cannot use a variable whose first user is
 * checked later. */
static bool may_use(const struct wgsl_checker *checker, const struct wgsl_declaration *function,
                    const struct wgsl_declaration *var)
{
    uint32_t first_use = wgsl_usage(checker, var)->first_user;
    return first_use && first_use <= wgsl_usage(checker, function)->order;
}

void wgsl_check_pointer_arguments(struct wgsl_checker *checker, const struct wgsl_expression *call)
{
    for (unsigned i = 0; i < call->count; i++) {
        enum wgsl_access access = access_through(checker, call, i);

        /* To the uniformity analysis, such a call is a write even if the callee makes none. */
        if (call->operands[i]->type->space == WGSL_SPACE_FUNCTION && !(access & WGSL_WRITE))
            VECTOR_PUSH(checker->job, &checker->module->local_writes,
                        wgsl_root(call->operands[i])->id);
        if (!access)
            continue;
        const struct wgsl_declaration *root = wgsl_root(call->operands[i]);
        for (unsigned earlier = 0; earlier < i; earlier++) {
            if (!conflicts(access, access_through(checker, call, earlier)) ||
                wgsl_root(call->operands[earlier]) != root)
                continue;
            wgsl_report(checker->reporter, WGSL_ERROR, call->operands[i]->span,
                        "arguments %u and %u both point into '%s', and '%s' writes through one",
                        earlier + 1, i + 1, root->name->text, call->declaration->name->text);
            wgsl_stop_at(checker, call->declaration);
        }
        wgsl_record_access(checker, call->operands[i], access);
        if (root->global && may_use(checker, call->declaration, root))
            VECTOR_PUSH(checker->job, &checker->passed_pointers,
                        (struct wgsl_passed_pointer){call, i});
    }
}

/* --- A pointer to a global against the global itself --- */

enum { BATCH = 64 };

/* Which variables of one batch a function uses, itself or through its calls, as bits. */
struct uses {
    uint64_t reads, writes;
};

/* The calls that pass a pointer into one of BATCH variables. */
struct batch {
    VECTOR(const struct wgsl_passed_pointer *) pointers;
    struct wgsl_declarations callees;
};

/* `numbers` holds, by global index, 1 + the number of each variable that is ever passed. */
static void gather_uses(const struct wgsl_declarations *reached, const uint32_t *numbers,
                        uint32_t batch, struct uses *uses)
{
    VECTOR_FOR_EACH(struct wgsl_declaration *, user, reached) {
        const struct wgsl_global *global = (*user)->global;
        struct uses all = {0};

        for (uint32_t i = 0; i < global->mention_count; i++) {
            const struct wgsl_mention *mention = &global->mentions[i];

            if (!mention->name->global)
                continue;
            uint32_t used = mention->name->global->global->index, number = numbers[used] - 1;
            uint64_t bit = (uint64_t)(number / BATCH == batch) << number % BATCH;
            all.reads |= uses[used].reads | (mention->access & WGSL_READ ? bit : 0);
            all.writes |= uses[used].writes | (mention->access & WGSL_WRITE ? bit : 0);
        }
        uses[global->index] = all;
    }
}

static const struct wgsl_declaration *root_of(const struct wgsl_passed_pointer *passed)
{
    return wgsl_root(passed->call->operands[passed->argument]);
}

static void check_passed(struct wgsl_checker *checker, const struct wgsl_passed_pointer *passed,
                         struct uses uses, unsigned bit)
{
    const struct wgsl_expression *call = passed->call;
    unsigned direct =
        (uses.reads >> bit & 1 ? WGSL_READ : 0) | (uses.writes >> bit & 1 ? WGSL_WRITE : 0);

    if (!conflicts(direct, access_through(checker, call, passed->argument)))
        return;
    wgsl_report(checker->reporter, WGSL_ERROR, call->operands[passed->argument]->span,
                "'%s' reaches '%s' both through this pointer and by name, and writes to it",
                call->declaration->name->text, root_of(passed)->name->text);
    wgsl_stop_at(checker, call->declaration);
}

/* Checks each pointer to a global against the callee's direct uses of that global. A full set of
 * variables for each function could take quadratic memory, so the variables are taken 64 at a
 * time, as the bits of a word. */
void wgsl_check_aliasing(struct wgsl_checker *checker)
{
    struct job *job = checker->job;
    uint32_t global_count = checker->module->globals.count, count = 0;

    if (!checker->passed_pointers.count)
        return;
    uint32_t *numbers = JOB_NEW_ARRAY(job, uint32_t, global_count);
    struct uses *uses = JOB_NEW_ARRAY(job, struct uses, global_count);
    struct batch *batches = JOB_NEW_ARRAY(job, struct batch, global_count / BATCH + 1);
    struct wgsl_declarations reached = {0};

    VECTOR_FOR_EACH(struct wgsl_passed_pointer, passed, &checker->passed_pointers) {
        uint32_t *number = &numbers[root_of(passed)->global->index];

        *number = *number ? *number : ++count;
        struct batch *batch = &batches[(*number - 1) / BATCH];
        VECTOR_PUSH(job, &batch->pointers, passed);
        VECTOR_PUSH(job, &batch->callees, passed->call->declaration);
    }
    for (uint32_t i = 0; i * BATCH < count; i++) {
        wgsl_reach(checker->module, &batches[i].callees, &reached);
        gather_uses(&reached, numbers, i, uses);
        VECTOR_FOR_EACH(const struct wgsl_passed_pointer *, passed, &batches[i].pointers)
            check_passed(checker, *passed, uses[(*passed)->call->declaration->global->index],
                         (numbers[root_of(*passed)->global->index] - 1) % BATCH);
    }
}
