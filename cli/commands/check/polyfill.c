#include "cli/commands/check/polyfill.h"

#include "cli/commands/check/polyfill_fit.h"
#include "cli/common/wgsl_files.h"
#include "cli/frame/command.h"
#include "config/rules/built_in_inputs.h"
#include "ir/analysis/workgroup.h"
#include "ir/grammar/grammar.h"
#include "mend/polyfill/inputs.h"
#include "passes/shared/sample.h"

#include <stdio.h>

struct compilation {
    const struct polyfill *polyfill; /* NULL for none */
    struct polyfill_variant variant;
    struct wgsl_diagnostics diagnostics;
    struct wgsl_signature signature;
    uint32_t stages;             /* those that have all that it uses */
    const char *type_name, *why; /* `why` is NULL if it compiled */
};

/* What all the variants gave. */
struct survey {
    const struct polyfill *polyfill;
    polyfill_variant_list variants;
    struct compilation first_good, first_bad, first_fitting;
    struct compilation first_missed; /* it failed, though a polyfill is expected to take it */
    struct compilation first_named;  /* it failed, as did all shapes of a type in `types` */
    bool returns_result;
};

static void list_variants(struct job *job, void *data)
{
    struct survey *survey = data;
    survey->variants = polyfill_variants(job, survey->polyfill);
}

static void compile(struct job *job, void *data)
{
    struct compilation *compilation = data;
    const struct polyfill *polyfill = compilation->polyfill;
    struct wgsl_source source = polyfill_source(job, polyfill, compilation->variant);

    source.path = cli_printable(&job->arena, source.path);
    compilation->type_name = wgsl_type_name(job, source.given_type);
    compilation->signature =
        wgsl_polyfill_signature(wgsl_check_polyfill(job, &source, &compilation->diagnostics));
    compilation->stages = polyfill_stages(job, &compilation->signature);
}

static void keep_first(struct compilation *first, const struct compilation *compilation)
{
    if (!first->polyfill)
        *first = *compilation;
}

/* WGSL's subgroup builtins take no booleans, though the instructions do. */
static bool is_usual(struct polyfill_form form, struct polyfill_variant variant)
{
    return !polyfill_has_shape(form.unusual_shapes, variant) &&
           (variant.result != IR_BOOL || form.types == POLYFILL_BOOL);
}

/* Tries the variants from `first` on that have its result's scalar, and returns where they end. */
static uint32_t survey_scalar(struct job *job, struct survey *survey, uint32_t first)
{
    const struct polyfill *polyfill = survey->polyfill;
    const struct polyfill_variant *variants = survey->variants.items;
    struct compilation bad = {0};
    bool compiles = false;
    uint32_t i = first;

    for (; i < survey->variants.count && variants[i].result == variants[first].result; i++) {
        struct polyfill_variant variant = variants[i];
        struct compilation compilation = {polyfill, variant};

        if (!job_run(job, compile, &compilation)) {
            compilation.why = cli_format(&job->arena, "%s", job->failure.message);
            keep_first(&bad, &compilation);
            if (is_usual(polyfill_form_of(polyfill), variant))
                keep_first(&survey->first_missed, &compilation);
            continue;
        }
        compiles = true;
        keep_first(&survey->first_good, &compilation);
        survey->returns_result |=
            polyfill_takes_as(compilation.signature.result,
                              polyfill_wgsl_type(variant.result, variant.columns, variant.rows));
        if (polyfill_can_fit(polyfill, variant, &compilation.signature))
            keep_first(&survey->first_fitting, &compilation);
    }
    keep_first(&survey->first_bad, &bad);
    if (!compiles && polyfill->types != POLYFILL_DEFAULT_TYPES &&
        polyfill->types & polyfill_type_of(variants[first].result))
        keep_first(&survey->first_named, &bad);
    return i;
}

static bool complain(const struct polyfill *polyfill, const char *why)
{
    cli_error("%s: the polyfill for %s %s", place_text(polyfill->place).string,
              polyfill_name(polyfill), why);
    return false;
}

static void warn(struct arena *arena, const struct polyfill *polyfill, const char *why)
{
    fprintf(stderr, "%s: warning: the polyfill for %s %s\n",
            cli_printable(arena, place_text(polyfill->place).string), polyfill_name(polyfill), why);
}

static bool report_failure(struct arena *arena, const struct compilation *compilation)
{
    wgsl_file_report(compilation->polyfill->place.file, &compilation->diagnostics,
                     compilation->why);
    return complain(compilation->polyfill,
                    cli_format(arena, "does not compile with T = %s", compilation->type_name));
}

static const char *why_nothing_fits(struct arena *arena, const struct survey *survey)
{
    const struct polyfill *polyfill = survey->polyfill;
    const char *letters = polyfill_form_of(polyfill).operands;
    uint32_t count = survey->first_good.signature.operand_count;
    size_t operands = letters ? strlen(letters) : ir_shapes[polyfill->op].least_arguments;

    if (!survey->returns_result && polyfill->op != IR_OP(ImageWrite))
        return cli_format(arena, "must return the instruction's result, such as %s",
                          survey->first_good.type_name);
    if (!polyfill_fits_count(polyfill, count))
        return cli_format(arena, "has %u parameter%s, but the instruction has %u operand%s", count,
                          count == 1 ? "" : "s", (unsigned)operands, operands == 1 ? "" : "s");
    if (polyfill_is_for_images(polyfill->op))
        return "can match nothing: no such instruction has this texture, these operands and this "
               "result; the parameters follow those of WGSL's texture builtins";
    return polyfill->types == POLYFILL_DEFAULT_TYPES
               ? "can match nothing: no such instruction has these operands and this result; 8-bit "
                 "and 16-bit integers count only if \"types\" names them"
               : "can match nothing: no such instruction of its \"types\" has these operands and "
                 "this result";
}

/* Those that may hold what it replaces. */
static uint32_t stages_of_sites(const struct polyfill *polyfill)
{
    uint32_t stages = polyfill->input ? built_in_inputs[polyfill->input - 1].stages : 0;

    if (takes_derivatives(polyfill->op))
        return IR_STAGE_FRAGMENT | IR_WORKGROUP_STAGES;
    return stages ? stages : UINT32_MAX;
}

static bool judge(struct arena *arena, const struct survey *survey)
{
    const struct polyfill *polyfill = survey->polyfill;

    if (!survey->first_good.polyfill)
        return report_failure(arena, &survey->first_bad);
    if (survey->first_named.polyfill)
        return report_failure(arena, &survey->first_named);
    if (!survey->first_fitting.polyfill)
        return complain(polyfill, why_nothing_fits(arena, survey));
    if (!(survey->first_fitting.stages & stages_of_sites(polyfill)))
        return complain(polyfill, "can match nothing: no stage has both what it replaces and all "
                                  "the builtins that it uses");

    wgsl_file_report(polyfill->place.file, &survey->first_fitting.diagnostics, NULL);
    if (survey->first_missed.polyfill)
        warn(arena, polyfill,
             cli_format(
                 arena, "does not compile with T = %s, and leaves such instructions alone: %s",
                 survey->first_missed.type_name, cli_printable(arena, survey->first_missed.why)));
    if (!polyfill_form_of(polyfill).operands)
        warn(arena, polyfill, "may match nothing: the types of its operands are not known here");
    return true;
}

static bool check_variants(struct job *job, const struct polyfill *polyfill)
{
    struct survey survey = {polyfill};

    if (!job_run(job, list_variants, &survey))
        return complain(polyfill,
                        cli_format(&job->arena, "cannot be checked: %s", job->failure.message));
    if (!survey.variants.count)
        return complain(polyfill, "has \"types\" that the instruction's result never has");
    for (uint32_t i = 0; i < survey.variants.count;)
        i = survey_scalar(job, &survey, i);
    return judge(&job->arena, &survey);
}

bool check_polyfill(const struct polyfill *polyfill)
{
    const char *obstacle = polyfill_obstacle(polyfill);
    struct job job = {0};
    bool good = obstacle ? complain(polyfill, cli_format(&job.arena, "cannot work: %s", obstacle))
                         : check_variants(&job, polyfill);

    job_free(&job);
    return good;
}
