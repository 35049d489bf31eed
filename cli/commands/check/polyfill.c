#include "cli/commands/check/polyfill.h"

#include "cli/common/wgsl_files.h"
#include "cli/frame/command.h"
#include "ir/grammar/grammar.h"
#include "mend/polyfill_op.h"

#include <stdio.h>

/* One compilation. */
struct compilation {
    const struct polyfill *polyfill;
    const struct wgsl_type *type;
    struct wgsl_diagnostics diagnostics;
    struct wgsl_signature signature;
    const char *type_name, *why; /* `why` is NULL if it compiled */
};

/* The compilations for one scalar, in all its shapes. */
struct family {
    struct compilation first_good, first_bad; /* without a type where there is none */
    bool fits;                                /* some result is the type that was asked for */
};

static void compile(struct job *job, void *data)
{
    struct compilation *compilation = data;
    const struct polyfill *polyfill = compilation->polyfill;
    const char *path = cli_printable(&job->arena, polyfill_path(job, polyfill));
    struct wgsl_source source = {path, polyfill->source, polyfill->source_size, compilation->type};

    compilation->type_name = wgsl_type_name(job, compilation->type);
    compilation->signature =
        wgsl_polyfill_signature(wgsl_check_polyfill(job, &source, &compilation->diagnostics));
}

static bool is_possible(uint32_t shapes, unsigned columns, unsigned rows)
{
    if (columns == 1)
        return shapes & POLYFILL_SCALAR << (rows - 1);
    return rows > 1 && shapes & (rows == columns ? POLYFILL_SQUARE : POLYFILL_OBLONG);
}

static struct family try_family(struct job *job, const struct polyfill *polyfill,
                                enum wgsl_scalar scalar)
{
    uint32_t shapes = polyfill_results_of(polyfill->op).shapes;
    struct family family = {0};

    for (unsigned i = 0; i < 4 * 4; i++) {
        unsigned columns = i / 4 + 1, rows = i % 4 + 1;

        if (!is_possible(shapes, columns, rows))
            continue;
        struct compilation compilation = {polyfill, wgsl_shaped_type(scalar, columns, rows)};
        if (job_run(job, compile, &compilation))
            family.fits |= wgsl_polyfill_takes_as(compilation.signature.result, compilation.type);
        else
            compilation.why = cli_format(&job->arena, "%s", job->failure.message);

        struct compilation *first = compilation.why ? &family.first_bad : &family.first_good;
        if (!first->type)
            *first = compilation;
    }
    return family;
}

static bool complain(struct place place, const struct polyfill *polyfill, const char *why)
{
    cli_error("%s: the polyfill for %s %s", place_text(place).string, ir_op_name(polyfill->op),
              why);
    return false;
}

static bool report_failure(struct arena *arena, struct place place,
                           const struct compilation *compilation)
{
    wgsl_file_report(place.file, &compilation->diagnostics, compilation->why);
    return complain(place, compilation->polyfill,
                    cli_format(arena, "does not compile with T = %s", compilation->type_name));
}

static bool check_operand_count(struct arena *arena, struct place place,
                                const struct compilation *compilation)
{
    ir_op op = compilation->polyfill->op;
    /* The grammar gives all GLSL.std.450 instructions one repeating operand pattern, though each
     * takes a fixed number of operands. */
    bool takes_more = op < IR_GLSL_BASE && strchr(ir_op_pattern(op), '*');
    uint32_t least = ir_shapes[op].least_arguments, count = compilation->signature.parameter_count;

    return count == least || (count > least && takes_more) ||
           complain(place, compilation->polyfill,
                    cli_format(arena, "has %u parameter%s, but the instruction has %u operand%s",
                               count, count == 1 ? "" : "s", least, least == 1 ? "" : "s"));
}

/* Without `types`, a scalar type for which nothing compiles is only a warning: the author may not
 * have meant it. */
static bool check_types(struct job *job, const struct polyfill *polyfill, struct place place)
{
    struct arena *arena = &job->arena;
    struct compilation good = {0}, unmeant = {0};
    bool fits = false;

    for (size_t i = 0; i < POLYFILL_SCALAR_COUNT; i++) {
        if (!(polyfill_types(polyfill) & polyfill_scalars[i].type))
            continue;
        struct family family = try_family(job, polyfill, polyfill_scalars[i].scalar);
        if (family.first_bad.type &&
            (family.first_good.type || polyfill->types != POLYFILL_EVERY_TYPE))
            return report_failure(arena, place, &family.first_bad);
        good = good.type ? good : family.first_good;
        unmeant = unmeant.type ? unmeant : family.first_bad;
        fits |= family.fits;
    }
    if (!good.type)
        return report_failure(arena, place, &unmeant);
    if (!fits)
        return complain(
            place, polyfill,
            cli_format(arena, "must return the instruction's result, such as %s", good.type_name));
    wgsl_file_report(place.file, &good.diagnostics, NULL);
    if (unmeant.type)
        fprintf(stderr,
                "%s: warning: a shader that has %s for %s will go without this polyfill, which "
                "does not compile for it; name the types that are meant in \"types\"\n",
                cli_printable(arena, place_text(place).string), ir_op_name(polyfill->op),
                unmeant.type_name);
    return check_operand_count(arena, place, &good);
}

bool check_polyfill(const struct polyfill *polyfill)
{
    struct place place = polyfill->place;
    const char *obstacle = polyfill_obstacle(polyfill->op);
    struct job job = {0};
    bool good;

    if (obstacle)
        good = complain(place, polyfill, cli_format(&job.arena, "cannot work: %s", obstacle));
    else if (!polyfill_types(polyfill))
        good = complain(place, polyfill, "has \"types\" that the instruction's result never has");
    else
        good = check_types(&job, polyfill, place);
    job_free(&job);
    return good;
}
