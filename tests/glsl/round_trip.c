/* round_trip FOLDER SHADER...: sends each shader through GLSL, and judges the result by the
 * reference. A shader is a SPIR-V file, or a number for the generated program of that seed.
 *
 * The Nth goes into FOLDER as N.spv, and its result as N.glsl.spv. Each gets a line with tabs
 * between its verdict, the number of outputs that were compared, and the reason. */
#include "mend/glsl/glsl.h"
#include "tests/glsl/align.h"
#include "tests/passes/generated/program.h"
#include "tests/support/support.h"

#include <stdio.h>
#include <stdlib.h>

static struct code load(struct program *program, const char *name)
{
    char *end;

    program->seed = strtoull(name, &end, 10);
    if (!*end)
        return program_generate(program);

    struct os_file file = test_read_file(&program->arena, name);
    struct code code = {(const uint32_t *)file.bytes, file.size};
    struct ir_raw raw = ir_raw_start(code.words, code.size);
    struct ir_raw_entry entry = {0};

    ir_raw_next_entry(&raw, &entry);
    program->harness.subject = (struct subject){code, entry.name, entry.stage};
    return code;
}

static void save(const char *path, struct code code)
{
    if (os_write_file(path, code.words, code.size))
        test_fail("cannot write %s", path);
}

static bool reference_takes(struct subject subject, struct code code, struct failure *why)
{
    struct harness harness = {subject};

    harness.subject.code = code;
    bool takes = harness_build(&harness);
    *why = harness.job.failure;
    job_free(&harness.job);
    return takes;
}

static void judge(struct program *program, struct code result, struct job *job)
{
    struct subject *subject = &program->harness.subject;
    struct code sides[] = {subject->code, result};

    if (!align_modules(job, sides) || !reference_takes(*subject, sides[0], &job->failure) ||
        !reference_takes(*subject, sides[1], &job->failure)) {
        printf("unjudged\t0\t%s\n", job->failure.message);
        return;
    }
    subject->code = sides[0];
    struct difference difference = program_judge(program, sides[1]);
    printf("%s\t%u\t%s\n", difference.kind ? "differs" : "agrees", difference.compared,
           difference.kind ? difference.why : "");
}

int main(int argc, char **argv)
{
    for (int i = 2; i < argc; i++) {
        struct program program = {0};
        struct arena *arena = &program.arena;
        struct code result, original = load(&program, argv[i]);
        struct job job = {0};
        struct failure why;
        struct glsl_work work = {&shadermend_glsl_tools, arena, &why, original};

        save(test_format(arena, "%s/%d.spv", argv[1], i - 2), original);
        if (glsl_round_trip(&work, &result)) {
            save(test_format(arena, "%s/%d.glsl.spv", argv[1], i - 2), result);
            judge(&program, result, &job);
        } else {
            printf("left\t0\t%s\n", why.message);
        }
        fflush(stdout);
        program_free(&program);
        job_free(&job);
    }
    return EXIT_SUCCESS;
}
