#include "mend/glsl/glsl.h"

#include "base/text.h"
#include "ir/operands.h"
#include "mend/glsl/steps.h"
#include "mend/text_file.h"
#include "mend/validity.h"
#include "passes/registry.h"

#include <limits.h>
#include <stdlib.h>

/* For 1.6, glslang writes instructions that need features: LocalSizeId and OpTerminateInvocation.
 * What it writes for 1.5 is valid there too. */
enum { HIGHEST_VERSION = IR_VERSION(1, 5) };

/* One call, with what it has come to so far. */
struct trip {
    struct glsl_work work;
    bool (*steps)(struct trip *trip);
    bool is_done;

    struct os_file file;
    struct ir_raw_entry entry;
    uint32_t model;
    const char *text;
    struct code code;
    bool is_round_trip;
    struct failure without_validator; /* why the result cannot go unchecked */
};

static const char *mark(void)
{
    return pass_registry[PASS_INDEX_GLSL_ROUNDTRIP]->name;
}

static bool run_job(struct trip *trip, void (*work)(struct job *, void *))
{
    return job_run_once(work, trip, trip->work.why);
}

static bool find_entry_point(struct trip *trip)
{
    const struct ir_raw_entry *wanted = trip->work.entry;
    struct ir_raw raw = ir_raw_start(trip->work.original.words, trip->work.original.size);
    unsigned count = 0;

    for (struct ir_raw_entry entry; ir_raw_next_entry(&raw, &entry);) {
        if (wanted && (entry.stage != wanted->stage || strcmp(entry.name, wanted->name) != 0))
            continue;
        trip->entry = entry;
        trip->model = raw.words[1];
        count++;
    }
    return count == 1 || failure_set(trip->work.why, FAILURE_UNSUPPORTED,
                                     "the module has %u entry points, and GLSL has one", count);
}

/* --- To GLSL --- */

/* What is new in a module shows in what it declares first: capabilities, extensions and modes. */
static bool is_newer_than(spirv_validator *validate, struct code code)
{
    struct ir_raw raw = ir_raw_start(code.words, code.size);
    struct spirv_complaint ignored;
    size_t size = 0;

    while (ir_raw_next(&raw) && ir_shapes[ir_op_of_opcode(raw.opcode)].form &&
           ir_shapes[raw.opcode].section <= IR_EXECUTION_MODES) {
        if (raw.opcode == SpvOpCapability && (raw.count != 2 || !ir_capability_name(raw.words[1])))
            return false;
        size = (size_t)(raw.next - code.words) * sizeof *code.words;
    }
    return size && validate((struct code){code.words, size}, &ignored) == SPIRV_UNREADABLE;
}

/* SPIRV_UNREADABLE stands for a validator that is too old, and for nothing else. */
static enum spirv_validity judge(spirv_validator *validate, struct code code,
                                 struct spirv_complaint *why)
{
    enum spirv_validity validity = validity_of(validate, code, why);

    if (validity == SPIRV_UNREADABLE && !is_newer_than(validate, code) &&
        validate(code, why) == SPIRV_UNREADABLE)
        return SPIRV_INVALID;
    return validity;
}

static void check_id(const struct ir_module *module, const struct ir_inst *inst, ir_id id,
                     const struct map *declared)
{
    if (ir_def(module, id) == &ir_opaque)
        ir_fail(module, inst, FAILURE_MALFORMED, "uses %%%u, which nothing defines", id);
    if (inst->section == IR_GLOBALS && ir_def(module, id)->section == IR_GLOBALS &&
        !map_get(declared, id).number)
        ir_fail(module, inst, FAILURE_MALFORMED, "uses %%%u before its definition", id);
}

/* What we can check where the validator is too old: SPIRV-Cross follows ids without looking. */
static void check_ids(const struct ir_module *module)
{
    struct map declared = {0};

    IR_FOR_EACH(inst, &module->markers[0], &module->markers[IR_SECTION_COUNT]) {
        if (inst->op == IR_UNKNOWN)
            ir_fail(module, inst, FAILURE_UNSUPPORTED, "is unknown");
        if (inst->op == IR_MARKER)
            continue;
        if (inst->op == IR_OP(TypeForwardPointer))
            map_at(module->job, &declared, inst->arguments[0])->number = true;
        if (inst->type)
            check_id(module, inst, inst->type, &declared);
        IR_FOR_EACH_ID(operand, module, inst)
            if (operand.certain)
                check_id(module, inst, operand.id, &declared);
        if (inst->section == IR_GLOBALS && inst->result)
            map_at(module->job, &declared, inst->result)->number = true;
    }
}

static void strip(struct job *job, void *data)
{
    struct trip *trip = data;
    struct ir_module *module = code_lift(job, trip->work.original);

    glsl_strip(module);
    check_ids(module);
    trip->code = code_emit(module, trip->work.arena);
}

static void prepare(struct job *job, void *data)
{
    struct trip *trip = data;
    struct ir_builder b = ir_builder_for(code_lift(job, trip->code));

    glsl_prepare(&b);
    trip->code = code_emit(b.module, trip->work.arena);
}

static bool decompile(struct trip *trip)
{
    const struct glsl_work *work = &trip->work;
    struct spirv_complaint complaint;

    if (!run_job(trip, strip) || !find_entry_point(trip))
        return false;
    /* Games break rules that Vulkan adds to SPIR-V, and SPIRV-Cross does not count on those. */
    if (judge(work->glsl->validate, trip->code, &complaint) == SPIRV_INVALID &&
        !strstr(complaint.message, "VUID-"))
        return failure_set(work->why, FAILURE_MALFORMED, "it is not valid: %s", complaint.message);
    if (!run_job(trip, prepare))
        return false;
    trip->text =
        work->glsl->decompile(work->arena, trip->code, trip->entry.name, trip->model, &complaint);
    if (trip->text)
        return true;

    const char *opcode = text_after(complaint.message, "unimplemented op ");
    return opcode
               ? failure_set(work->why, FAILURE_UNSUPPORTED, "SPIRV-Cross has no GLSL for %s",
                             ir_op_name(ir_op_of_opcode((uint32_t)strtoul(opcode, NULL, 10))))
               : failure_set(work->why, FAILURE_UNSUPPORTED, "SPIRV-Cross: %s", complaint.message);
}

/* --- From GLSL --- */

static bool report(const struct trip *trip, const struct spirv_complaint *complaint)
{
    const char *prefix = trip->is_round_trip ? "glslang rejects what SPIRV-Cross wrote: " : "";

    return complaint->line
               ? failure_set(trip->work.why, FAILURE_MALFORMED, "%sline %u: %s", prefix,
                             complaint->line, complaint->message)
               : failure_set(trip->work.why, FAILURE_MALFORMED, "%s%s", prefix, complaint->message);
}

static struct glsl_shader shader_of(struct ir_builder *b, const struct ir_raw_entry *wanted)
{
    IR_FOR_EACH_ENTRY(entry, b->module)
        if (!wanted || (entry.stage == wanted->stage && !strcmp(entry.name, wanted->name)))
            return (struct glsl_shader){b, entry};
    job_fail(b->job, FAILURE_MALFORMED, "it has no entry point");
}

static void restore(struct job *job, void *data)
{
    struct trip *trip = data;
    struct ir_builder original = ir_builder_for(code_lift(job, trip->work.original));
    struct ir_builder compiled = ir_builder_for(code_lift(job, trip->code));
    struct glsl_shader before = shader_of(&original, &trip->entry);
    const char *taken_away = glsl_restore(before, shader_of(&compiled, NULL));

    if (taken_away)
        failure_set(&trip->without_validator, FAILURE_UNSUPPORTED,
                    "glslang asks for %s, which the device may not have enabled", taken_away);
    if (trip->is_round_trip) {
        glsl_compare(before, shader_of(&compiled, NULL));
        ir_add_mark(compiled.module, mark());
    }
    trip->code = code_emit(compiled.module, trip->work.arena);
}

static bool compile(struct trip *trip)
{
    const struct glsl_work *work = &trip->work;
    uint32_t version = ir_raw_version(work->original.words, work->original.size);
    struct spirv_complaint complaint;

    if (!work->glsl->compile(work->arena, trip->text, trip->model, MIN(version, HIGHEST_VERSION),
                             &trip->code, &complaint))
        return report(trip, &complaint);
    if (!run_job(trip, restore))
        return false;

    enum spirv_validity validity = judge(work->glsl->validate, trip->code, &complaint);
    if (validity == SPIRV_INVALID)
        return failure_set(work->why, FAILURE_UNSUPPORTED, "%s is not valid: %s",
                           trip->without_validator.kind ? "with the original's capabilities it"
                                                        : "the result",
                           complaint.message);
    if (validity == SPIRV_VALID || !trip->without_validator.kind)
        return true;
    *work->why = trip->without_validator;
    return false;
}

/* --- The calls --- */

static void find_mark(struct job *job, void *data)
{
    struct trip *trip = data;

    if (ir_has_mark(code_lift(job, trip->work.original), mark()))
        trip->code = trip->work.original;
}

static bool round_trip(struct trip *trip)
{
    return run_job(trip, find_mark) && (trip->code.words || (decompile(trip) && compile(trip)));
}

static bool take_text(struct trip *trip)
{
    trip->text = text_file_contents(trip->file, "GLSL", trip->work.why);
    return trip->text;
}

static bool read_file(struct trip *trip)
{
    return take_text(trip) && find_entry_point(trip) && compile(trip);
}

static unsigned progress_of(const struct spirv_complaint *complaint)
{
    return text_after(complaint->message, "Linking") ? UINT_MAX : complaint->line;
}

/* A wrong stage fails no later in the text than the right one. */
static bool check_file(struct trip *trip)
{
    static const SpvExecutionModel models[] = {
        SpvExecutionModelFragment,
        SpvExecutionModelVertex,
        SpvExecutionModelGLCompute,
        SpvExecutionModelGeometry,
        SpvExecutionModelTessellationControl,
        SpvExecutionModelTessellationEvaluation,
        SpvExecutionModelMeshEXT,
        SpvExecutionModelTaskEXT,
        SpvExecutionModelRayGenerationKHR,
        SpvExecutionModelIntersectionKHR,
        SpvExecutionModelAnyHitKHR,
        SpvExecutionModelClosestHitKHR,
        SpvExecutionModelMissKHR,
        SpvExecutionModelCallableKHR,
    };
    struct spirv_complaint complaint, latest = {0};

    if (!take_text(trip))
        return false;
    for (size_t i = 0; i < COUNT_OF(models); i++) {
        if (trip->work.glsl->compile(trip->work.arena, trip->text, models[i], HIGHEST_VERSION,
                                     &trip->code, &complaint))
            return true;
        if (!i || progress_of(&complaint) > progress_of(&latest))
            latest = complaint;
    }
    return report(trip, &latest);
}

static void take_steps(void *data)
{
    struct trip *trip = data;
    trip->is_done = trip->steps(trip);
}

/* The libraries recurse over their input, and print and parse floats. */
static bool take(struct trip *trip)
{
    if (!trip->work.glsl)
        return failure_set(trip->work.why, FAILURE_UNSUPPORTED,
                           "it needs the GLSL companion, which is missing");

    os_error error = trip->work.glsl->call_in_thread(take_steps, trip);
    if (error)
        failure_set(trip->work.why, FAILURE_MEMORY, "no thread starts: %s", os_error_text(error));
    return trip->is_done;
}

const char *glsl_write(const struct glsl_work *work)
{
    struct trip trip = {*work, decompile};
    return take(&trip) ? trip.text : NULL;
}

static bool take_for_code(struct trip trip, struct code *result)
{
    if (take(&trip))
        *result = trip.code;
    return trip.is_done;
}

bool glsl_read(const struct glsl_work *work, struct os_file file, struct code *result)
{
    return take_for_code((struct trip){*work, read_file, .file = file}, result);
}

bool glsl_round_trip(const struct glsl_work *work, struct code *result)
{
    return take_for_code((struct trip){*work, round_trip, .is_round_trip = true}, result);
}

bool glsl_check(const struct glsl_work *work, struct os_file file)
{
    return take(&(struct trip){*work, check_file, .file = file});
}
