/* The programs of a hunt. Each follows from the seed and its number. */
#include "base/hash.h"
#include "cli/commands/hunt/hunt.h"

#include <inttypes.h>

static bool has_capability(const struct audit_device *device, SpvCapability capability)
{
    const uint32_t words[] = {
        SpvMagicNumber, IR_VERSION(1, 0), 0, 1, 0, 2 << SpvWordCountShift | SpvOpCapability,
        capability};

    return !audit_device_lacks(device, (struct workload_code){words, sizeof words});
}

struct generate_target hunt_target_of(const struct audit_device *device)
{
    const struct audit_device_facts *facts = audit_device_facts(device);
    struct generate_target target = {facts->target, .stored_scalars = SCALARS_32 | SCALARS_64,
                                     .storing_stages = IR_STAGE_COMPUTE};

    for (enum ir_scalar scalar = IR_BOOL; scalar <= IR_F64; scalar++)
        target.scalars |= (uint32_t)has_capability(device, generate_capability_of(scalar))
                          << scalar;
    if (has_capability(device, SpvCapabilityStorageBuffer8BitAccess))
        target.stored_scalars |= SCALARS_8;
    if (has_capability(device, SpvCapabilityStorageBuffer16BitAccess))
        target.stored_scalars |= SCALARS_16;
    if (facts->stores_in_vertex_stage)
        target.storing_stages |= IR_STAGE_VERTEX;
    if (facts->stores_in_fragment_stage)
        target.storing_stages |= IR_STAGE_FRAGMENT;
    return target;
}

struct making {
    const struct hunt *hunt;
    struct program_to_try *program;
    uint64_t seed;
    struct code original; /* without words for a new program */
};

static void make(struct job *job, void *data)
{
    const struct making *making = data;
    struct subject *subject = &making->program->subject;
    struct ir_module *module = making->original.words
                                   ? ir_lift(job, making->original.words, making->original.size)
                                   : generate_program(job, &making->hunt->target, making->seed);
    uint32_t count = 0;

    if (making->original.words)
        generate_variation(module, making->seed);
    IR_FOR_EACH_ENTRY(entry, module) {
        if (hash_mix(making->seed, count) % (count + 1) == 0)
            *subject = (struct subject){.entry_point = entry.name, entry.stage};
        count++;
    }
    making->program->shape = shape_of(module);

    struct ir_words words = ir_emit(module);
    if (count)
        subject->code = (struct code){words.words, words.count * sizeof *words.words};
}

/* A file that cannot be varied is reported once, and then left out. */
static struct code read_original(struct hunt *hunt, uint64_t seed, struct arena *arena)
{
    const struct audit_source **source = &hunt->originals[seed % hunt->original_count];
    struct code code = audit_read_module(&hunt->session, *source, arena);

    if (!code.words)
        *source = hunt->originals[--hunt->original_count];
    return code;
}

void hunt_make_program(struct hunt *hunt, uint64_t number, struct program_to_try *program)
{
    struct audit_session *session = &hunt->session;
    struct arena *arena = &program->job.arena;
    struct code *code = &program->subject.code;
    struct making making = {hunt, program};

    *program = (struct program_to_try){.number = number};
    making.seed = hash_mix(hash_mix(UINT64_MAX, session->auditor.seed), program->number);
    if (hunt->original_count && program->number % 2)
        making.original = read_original(hunt, making.seed, arena);
    if (!job_run(&program->job, make, &making) || !code->words)
        return;

    struct mend_input input = {*code, .target = &hunt->target.target, .offline = true,
                               .stage = &mend_any_stage};
    struct mend_result result = planning_mend(
        &session->planning, cli_format(arena, "program %" PRIu64, program->number), input, arena);
    *code = result.status == MEND_REFUSED ? (struct code){0} : result.code;
}
