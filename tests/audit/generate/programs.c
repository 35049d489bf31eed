#include "tests/audit/generate/programs.h"

#include "tests/support/support.h"

#include <inttypes.h>

const struct generate_target programs_full_target = {
    {IR_VERSION(1, 5), (1u << IR_FEATURE_COUNT) - 1, IR_STAGE_COMPUTE},
    SCALARS_ALL,
    SCALARS_NUMBER,
    IR_STAGE_VERTEX | IR_STAGE_FRAGMENT | IR_STAGE_COMPUTE,
};

const struct generate_target programs_least_target = {
    {IR_VERSION(1, 0)}, SCALARS_32 | SCALAR(BOOL), SCALARS_32, IR_STAGE_COMPUTE};

const struct input_limits programs_input_limits = {8, 1 << 16, 8, true};

struct making {
    struct arena *arena;
    const struct generate_target *target; /* NULL to vary the subject */
    uint64_t seed;
    struct subject subject;
};

static void make(struct job *job, void *data)
{
    struct making *making = data;
    struct subject *subject = &making->subject;
    struct ir_module *module = making->target
                                   ? generate_program(job, making->target, making->seed)
                                   : ir_lift(job, subject->code.words, subject->code.size);

    if (making->target)
        *subject = (struct subject){.entry_point = "main", ir_stages(module)};
    else
        generate_variation(module, making->seed);

    struct ir_words words = ir_emit_into(module, making->arena);
    subject->code = (struct code){words.words, words.count * sizeof *words.words};
}

static struct subject run(struct making making)
{
    struct job job = {0};

    if (!job_run(&job, make, &making))
        test_fail("the seed %" PRIu64 " gives no program: %s", making.seed, job.failure.message);
    job_free(&job);
    return making.subject;
}

struct subject programs_generate(struct arena *arena, const struct generate_target *target,
                                 uint64_t seed)
{
    return run((struct making){arena, target, seed});
}

struct subject programs_vary(struct arena *arena, struct subject original, uint64_t seed)
{
    return run((struct making){arena, NULL, seed, original});
}

struct subject programs_of_seed(struct arena *arena, uint64_t seed)
{
    return programs_generate(arena, seed % 8 == 7 ? &programs_least_target : &programs_full_target,
                             seed);
}

const char *programs_environment(struct code code)
{
    uint32_t version = ir_raw_version(code.words, code.size);

    return version == IR_VERSION(1, 0)   ? "vulkan1.0"
           : version == IR_VERSION(1, 3) ? "vulkan1.1"
                                         : "vulkan1.2";
}
