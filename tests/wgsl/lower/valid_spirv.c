/* Every entry point of the corpus of valid WGSL becomes SPIR-V that the validator passes: for the
 * offline target, and for the oldest one, with debug information, unless it needs subgroups.
 * Overrides are baked, and also kept. Packing changes no word.
 *
 *     wgsl_valid_spirv [PART-OF-A-PATH] */
#include "tests/support/judge.h"
#include "tests/wgsl/lower/compiled.h"
#include "tests/wgsl/support/checked.h"
#include "tests/wgsl/support/suite.h"
#include "wgsl/tree.h"

/* The corpus has no values for overrides. This one suits a size, a divisor and a shift. */
enum { OVERRIDE_VALUE = 4 };

static struct wgsl_pipeline missing_values(struct arena *arena, const struct wgsl_module *module)
{
    struct wgsl_override_value *values =
        arena_allocate(arena, module->overrides.count * sizeof *values);
    struct wgsl_pipeline pipeline = {.values = values};

    if (!values)
        test_fail("out of memory");
    for (uint32_t i = 0; i < module->overrides.count; i++) {
        const struct wgsl_declaration *override = module->overrides.items[i];

        if (!override->initializer)
            values[pipeline.value_count++] =
                (struct wgsl_override_value){.id = override->override_id, .number = OVERRIDE_VALUE};
    }
    return pipeline;
}

static bool packs_alike(const struct compiled *plain)
{
    struct compiled packed = {plain->source, plain->pipeline, plain->target, plain->options};

    packed.options.may_pack = true;
    bool is_alike = !compile(&packed) && packed.code.size == plain->code.size &&
                    !memcmp(packed.code.words, plain->code.words, plain->code.size);
    job_free(&packed.job);
    return is_alike;
}

static const char *check_target(struct arena *arena, struct compiled compiled,
                                const char *environment)
{
    const char *complaint = compile(&compiled);

    if (!complaint && !packs_alike(&compiled))
        complaint = "packing changes the words";
    if (!complaint)
        complaint = judge_validate(arena, environment, "", compiled.code);
    if (complaint)
        complaint = test_format(arena, "for %s: %s", environment, complaint);
    job_free(&compiled.job);
    return complaint;
}

/* A value is given only if one is needed that would have to be baked. */
static const char *check_kept(struct arena *arena, struct wgsl_source source,
                              struct wgsl_pipeline missing)
{
    struct compiled kept = {source, {.keeps = WGSL_KEEP_ALL}, ir_offline_target};
    const char *complaint = check_target(arena, kept, "vulkan1.1");

    if (!complaint || !strstr(complaint, "needs a value"))
        return complaint;
    kept.pipeline = missing;
    kept.pipeline.keeps = WGSL_KEEP_DEFAULTED;
    return check_target(arena, kept, "vulkan1.1");
}

static const char *check_file(struct arena *arena, struct wgsl_source source)
{
    struct checked checked;

    check_source(&checked, &source, NULL);
    const char *complaint = test_format(arena, "%s", checked.job.failure.message);
    if (checked.outcome == ACCEPTED) {
        struct wgsl_pipeline pipeline = missing_values(arena, checked.module);

        complaint = check_target(arena, (struct compiled){source, pipeline, ir_offline_target},
                                 "vulkan1.1");
        if (!complaint && !(checked.module->extensions & WGSL_ENABLE_SUBGROUPS))
            complaint = check_target(
                arena, (struct compiled){source, pipeline, oldest_target(), {.debug_info = true}},
                "vulkan1.0");
        if (!complaint && checked.module->overrides.count)
            complaint = check_kept(arena, source, pipeline);
    }
    job_free(&checked.job);
    return complaint;
}

int main(int argc, char **argv)
{
    struct arena arena = {0};
    const char *folder = test_corpus_path(&arena, "wgsl-valid");
    const char *index = test_read_file(&arena, test_format(&arena, "%s/index.tsv", folder)).bytes;
    struct suite *suite = suite_open("wgsl-valid-spirv");

    for (const char *end = strchr(index, '\n'); end && end[1]; end = strchr(end + 1, '\n')) {
        struct arena scratch = {0};
        const char *path = test_format(&scratch, "%.*s", (int)strcspn(end + 1, "\t"), end + 1);

        if (argc < 2 || strstr(path, argv[1])) {
            struct os_file file =
                test_read_file(&scratch, test_format(&scratch, "%s/%s", folder, path));
            suite_record(suite, path,
                         check_file(&scratch, (struct wgsl_source){path, file.bytes, file.size}));
        }
        arena_free(&scratch);
    }
    arena_free(&arena);
    return suite_close(suite, argc < 2);
}
