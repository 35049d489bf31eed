/* The error for a call or operator that fits no row. The row that comes nearest decides which
 * argument is wrong, and the matcher is asked which types it would take in its place. */
#include "wgsl/check/checker.h"

enum {
    MOST_NAMED = 4, /* of the types that would do */
    /* What counts against a row, beside 1 for each wrong argument. */
    WRONG_COUNT = WGSL_MAX_PATTERNS + 1,
    WRONG_TEXTURE = 2 * WRONG_COUNT,
};

/* A row with only the parameters whose arguments fit it, and a call of just those. */
struct trial {
    struct wgsl_checker *checker;
    struct wgsl_overload row;
    struct wgsl_expression *call;
    unsigned cost;
    unsigned wrong;            /* the first argument that does not fit, unless the count is wrong */
    enum wgsl_pattern pattern; /* its parameter */
};

/* Whether the trial still matches with this argument. If it does and `keeps`, it stays in. */
static bool takes(struct trial *trial, enum wgsl_pattern pattern, struct wgsl_expression *argument,
                  bool keeps)
{
    struct wgsl_match match;

    trial->row.parameters[trial->call->count] = pattern;
    trial->call->operands[trial->call->count++] = argument;
    bool fits = wgsl_match(trial->checker->types, &(struct wgsl_builtin){&trial->row, 1},
                           trial->call, &match);
    if (!fits || !keeps)
        trial->row.parameters[--trial->call->count] = WGSL_PATTERN_NONE;
    return fits;
}

/* Arguments that disagree are trusted in this order: textures and pointers, vectors before scalars,
 * concrete before abstract, and then the type that more of them have. An integer beside a literal
 * such as 0.5 comes last, since it is the one to convert. */
static unsigned doubt_of(const struct wgsl_expression *call, unsigned index,
                         enum wgsl_pattern pattern)
{
    const struct wgsl_type *type = call->operands[index]->type;
    unsigned rank =
        1u + (type->kind == WGSL_TYPE_SCALAR) + (type->flags & WGSL_HAS_ABSTRACT ? 2 : 0);
    unsigned others = 0;

    if (pattern >= WGSL_PATTERN_ATOMIC_POINTER && pattern <= WGSL_PATTERN_TEXTURE)
        return 0;
    for (unsigned i = 0; i < call->count; i++) {
        others += call->operands[i]->type != type;
        if (call->operands[i]->type->scalar == WGSL_ABSTRACT_FLOAT &&
            1 << type->scalar & WGSL_CONCRETE_INTS)
            rank = 5;
    }
    return rank * WGSL_MAX_PATTERNS + others;
}

static void try_arguments(struct trial *trial, const struct wgsl_expression *call,
                          const uint8_t *patterns)
{
    for (unsigned left = (1u << call->count) - 1; left;) {
        unsigned next = call->count;

        for (unsigned i = 0; i < call->count; i++) {
            if (left >> i & 1 && (next == call->count || doubt_of(call, i, patterns[i]) <
                                                             doubt_of(call, next, patterns[next])))
                next = i;
        }
        left &= ~(1u << next);
        if (takes(trial, patterns[next], call->operands[next], true))
            continue;
        if (!trial->cost++ || next < trial->wrong) {
            trial->wrong = next;
            trial->pattern = patterns[next];
        }
    }
}

static struct trial try_row(struct wgsl_checker *checker, const struct wgsl_expression *call,
                            const struct wgsl_overload *row)
{
    struct trial trial = {
        checker, {.scalars = row->scalars, .access = row->access, .textures = row->textures}};
    unsigned position = row->parameters[0] == WGSL_PATTERN_COMPONENT, count = 0;
    const struct wgsl_type *texture = NULL;
    uint8_t patterns[WGSL_MAX_PATTERNS] = {0};

    trial.call = job_allocate_zeros(checker->job, 1,
                                    sizeof *call + WGSL_MAX_PATTERNS * sizeof *call->operands);
    trial.call->phase = call->phase;
    if (row->textures && position < call->count) {
        texture = call->operands[position]->type;
        if (!takes(&trial, WGSL_PATTERN_TEXTURE, call->operands[position], false)) {
            trial.cost = WRONG_TEXTURE + (texture->kind != WGSL_TYPE_TEXTURE);
            trial.wrong = position;
            trial.pattern = WGSL_PATTERN_TEXTURE;
            return trial;
        }
    }
    for (unsigned i = 0; i < WGSL_MAX_PATTERNS && row->parameters[i]; i++) {
        if (wgsl_takes_argument(row->parameters[i], texture))
            patterns[count++] = row->parameters[i];
    }
    if (count == call->count)
        try_arguments(&trial, call, patterns);
    else
        trial.cost = WRONG_COUNT;
    return trial;
}

/* --- The types that would do --- */

enum likeness { NOT_F16 = 1, SAME_SCALAR = 2, SAME_SHAPE = 4 };

struct wanted {
    const struct wgsl_type *types[MOST_NAMED];
    unsigned count; /* with those that are too many to name */
    unsigned likeness;
};

/* Keeps those that are most like the argument. */
static void add_wanted(struct wanted *wanted, const struct wgsl_type *type,
                       const struct wgsl_type *actual)
{
    unsigned likeness =
        (type->columns == actual->columns && type->rows == actual->rows ? SAME_SHAPE : 0) +
        (wgsl_conversions(actual->scalar) >> type->scalar & 1 ? SAME_SCALAR : 0) +
        (type->scalar != WGSL_F16 ? NOT_F16 : 0);

    if (likeness > wanted->likeness)
        *wanted = (struct wanted){.likeness = likeness};
    if (likeness < wanted->likeness)
        return;
    for (unsigned i = 0; i < MIN(wanted->count, MOST_NAMED); i++) {
        if (wanted->types[i] == type)
            return;
    }
    if (wanted->count++ < MOST_NAMED)
        wanted->types[wanted->count - 1] = type;
}

static void find_wanted(struct wanted *wanted, struct trial *trial,
                        const struct wgsl_expression *call)
{
    static const uint8_t scalars[] = {WGSL_F32, WGSL_F16, WGSL_I32, WGSL_U32, WGSL_BOOL};

    for (size_t i = 0; trial->pattern && i < COUNT_OF(scalars); i++) {
        for (unsigned shape = 0; shape < 4 * 4; shape++) {
            unsigned columns = shape / 4 + 1, rows = shape % 4 + 1;

            if (columns > 1 && (rows == 1 || !wgsl_is_float(scalars[i])))
                continue;
            struct wgsl_expression argument = {.type = wgsl_shaped_type(scalars[i], columns, rows)};
            if (takes(trial, trial->pattern, &argument, false))
                add_wanted(wanted, argument.type, call->operands[trial->wrong]->type);
        }
    }
}

/* Of rows that cost the same, the nearer is one that a conversion would satisfy, and then one that
 * takes more of the leading arguments. */
static unsigned distance_of(struct trial *trial, const struct wgsl_expression *call)
{
    struct wanted wanted = {0};

    find_wanted(&wanted, trial, call);
    return (2 * trial->cost + (wanted.likeness < SAME_SHAPE) + 1) * WGSL_MAX_PATTERNS -
           trial->wrong;
}

/* --- The message --- */

static const char *argument_text(struct wgsl_checker *checker, const struct wgsl_expression *call,
                                 unsigned index)
{
    if (call->kind == WGSL_EXPRESSION_BUILTIN)
        return job_format(checker->job, "argument %u", index + 1);
    return call->count == 1 ? "the operand" : index ? "the right operand" : "the left operand";
}

static void report_argument(struct wgsl_checker *checker, const struct wgsl_expression *call,
                            const char *name, const struct trial *best, const struct wanted *wanted)
{
    const struct wgsl_expression *argument = call->operands[best->wrong];
    struct text text = {.arena = &checker->job->arena};
    bool is_named = wanted->count && wanted->count <= MOST_NAMED;

    text_format(&text, "%s of '%s' ", argument_text(checker, call, best->wrong), name);
    if (is_named) {
        for (unsigned i = 0; i < wanted->count; i++)
            text_format(&text, "%s'%s'",
                        !i                      ? "must be "
                        : i + 1 < wanted->count ? ", "
                                                : " or ",
                        wgsl_type_text(checker, wanted->types[i]));
        text_format(&text, ", but is");
    } else if (!wanted->count && best->pattern >= WGSL_PATTERN_ATOMIC_POINTER &&
               best->pattern != WGSL_PATTERN_TEXTURE) {
        text_format(&text, "must be '%s', but is", wgsl_pattern_text(best->pattern));
    } else {
        text_format(&text, "cannot be");
    }
    if (text.failed)
        job_fail_memory(checker->job);
    wgsl_report(checker->reporter, WGSL_ERROR, argument->span, "%s '%s'%s", text.bytes,
                wgsl_type_text(checker, argument->type),
                is_named ? wgsl_conversion_hint(checker, argument, wanted->types[0]) : "");
}

void wgsl_fail_overload(struct wgsl_checker *checker, const struct wgsl_expression *call,
                        const struct wgsl_builtin *builtin, const char *name)
{
    struct trial best = {0};
    struct wanted wanted = {0};
    const struct wgsl_type *texture = NULL;
    unsigned least = UINT32_MAX;

    for (size_t i = 0; i < builtin->count; i++) {
        struct trial trial = try_row(checker, call, &builtin->rows[i]);
        unsigned distance = distance_of(&trial, call);

        if (distance < least) {
            least = distance;
            best = trial;
            wanted.count = wanted.likeness = 0;
        }
        if (distance == least)
            find_wanted(&wanted, &trial, call);
    }
    if (best.pattern)
        report_argument(checker, call, name, &best, &wanted);
    else
        wgsl_report(checker->reporter, WGSL_ERROR, call->span,
                    "no overload of '%s' takes %u argument%s: %s%s", name, call->count,
                    call->count == 1 ? "" : "s", wgsl_operand_types_text(checker, call),
                    wgsl_habit_hint(checker->job, name, WGSL_ROLE_FUNCTION));

    for (unsigned i = 0; i < call->count && best.cost < WRONG_TEXTURE && !texture; i++) {
        if (call->operands[i]->type->kind == WGSL_TYPE_TEXTURE)
            texture = call->operands[i]->type;
    }
    wgsl_list_candidates(checker->reporter, builtin, name, texture);
    wgsl_stop(checker->reporter);
}
