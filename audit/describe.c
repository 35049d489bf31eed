#include "audit/describe.h"

#include "audit/reference/operations/operation.h"
#include "base/float_bits.h"
#include "ir/analysis/lines.h"

#include <inttypes.h>
#include <stdio.h>

static void append_string(struct text *text, const struct ir_inst *inst, uint32_t first)
{
    const char *string = (const char *)(inst->arguments + first);
    size_t room = (size_t)(inst->argument_count - first) * sizeof *inst->arguments;
    const char *end = memchr(string, '\0', room);

    text_append_printable(text, string, MIN(end ? (size_t)(end - string) : room, 200));
}

void describe_instruction(struct text *text, const struct ir_module *module,
                          const struct ir_inst *inst)
{
    struct ir_line line = {0};

    text_format(text, "%s", ir_op_name(inst->op));
    if (inst->result)
        text_format(text, " %%%u", inst->result);
    IR_FOR_EACH(above, &module->markers[inst->section], inst)
        line = ir_line_after(module, above, line);
    if (line.file) {
        text_format(text, " (");
        append_string(text, line.file, 0);
        text_format(text, ":%u)", line.number);
    }
}

/* NULL if it has none, or an empty one. */
static const struct ir_inst *name_of(const struct ir_module *module, ir_id id)
{
    IR_FOR_EACH_IN(name, module, IR_NAMES) {
        if (name->op == IR_OP(Name) && name->arguments[0] == id && name->arguments[1])
            return name;
    }
    return NULL;
}

void describe_variable(struct text *text, const struct ir_module *module, ir_id variable)
{
    const struct ir_inst *pointer = ir_def(module, ir_def(module, variable)->type);
    const struct ir_inst *name = name_of(module, variable);

    /* A block of GLSL without an instance name goes by that of its type. */
    if (!name && pointer->op == IR_OP(TypePointer))
        name = name_of(module, pointer->arguments[1]);
    if (name) {
        text_format(text, "'");
        append_string(text, name, 1);
        text_format(text, "' (%%%u)", variable);
    } else {
        text_format(text, "%%%u", variable);
    }
}

/* --- Numbers --- */

static void append_real(struct text *text, double x)
{
    char digits[32];

    snprintf(digits, sizeof digits, "%.9g", x);
    text_format(text, "%s", digits);
}

static void append_range(struct text *text, double low, double high)
{
    append_real(text, low);
    if (low != high) {
        text_format(text, " to ");
        append_real(text, high);
    }
}

static void append_bits(struct text *text, struct bits bits, enum ir_scalar type)
{
    unsigned width = width_of(type);

    if (bits.unknown)
        text_format(text, "0x%" PRIx64 " in the bits 0x%" PRIx64, bits.value,
                    ~bits.unknown & mask_of(width));
    else if (type == IR_BOOL)
        text_format(text, "%s", bits.value ? "true" : "false");
    else if (ir_is_float(type))
        append_real(text, float_from_bits(bits.value, width));
    else if (ir_is_signed(type))
        text_format(text, "%" PRId64, sign_extend(bits.value, width));
    else
        text_format(text, bits.value > UINT16_MAX ? "0x%" PRIx64 : "%" PRIu64, bits.value);
}

static void append_allowed(struct text *text, const struct symptom *symptom)
{
    const struct workload_check *check = &symptom->allowed;

    if (check->is_interval)
        append_range(text, check->low, check->high);
    else
        append_bits(text, (struct bits){check->bits, ~check->mask & mask_of(check->size * 8)},
                    symptom->type);
}

static void append_observed(struct text *text, const struct symptom *symptom)
{
    append_bits(text, (struct bits){symptom->observed},
                symptom->allowed.is_interval ? ir_float(symptom->allowed.size * 8) : symptom->type);
}

/* --- Faults --- */

static void append_culprit(struct text *text, const struct fault *fault)
{
    if (fault->instruction == fault->step->inst->op)
        describe_instruction(text, fault->harness.exe->module, fault->step->inst);
    else
        text_format(text, "the loop at %%%u", fault->step->inst->parent);
}

void describe_fault(struct text *text, const struct fault *fault)
{
    const struct symptom *symptom = fault->has_result ? &fault->result_of_step : &fault->output;

    if (fault->outcome == OUTCOME_FAILS) {
        text_format(text, "%s%s", fault->result.why, fault->step ? ", over " : "");
        if (fault->step)
            append_culprit(text, fault);
        return;
    }
    if (fault->step) {
        append_culprit(text, fault);
        text_format(text, "%s", fault->has_result ? " gives " : " goes wrong: ");
    }
    if (symptom->is_stray) {
        text_format(text, "memory or a pixel is written that was to stay as it was");
        return;
    }
    text_format(text, "%s", fault->has_result ? "" : "an output is ");
    append_observed(text, symptom);
    text_format(text, ", where only ");
    append_allowed(text, symptom);
    text_format(text, " is allowed%s",
                fault->harness.subject.exposed_count ? "; no input has let that reach an output"
                                                     : "");
}

struct operand_listing {
    const struct fault *fault;
    struct text *text;
    uint32_t turn;
    bool is_done;
};

static void append_scalar(struct text *text, const struct scalar *scalar, enum ir_scalar type)
{
    if (scalar->cause)
        text_format(text, "undefined");
    else if (scalar->kind == SCALAR_INTERVAL)
        append_range(text, scalar->low, scalar->high);
    else
        append_bits(text, scalar_bits(scalar, width_of(type)), type);
}

static void list_operands(void *data, const struct step *step, const struct lane *lane)
{
    struct operand_listing *listing = data;
    const struct fault *fault = listing->fault;

    if (step != fault->step || listing->is_done ||
        (fault->invocation && lane->invocation != fault->invocation) ||
        listing->turn++ != fault->turn)
        return;
    listing->is_done = true;
    for (uint32_t i = 0; i < step->operand_count; i++) {
        const struct type *type = step->operands[i].type;

        for (uint32_t k = 0; type->scalar && k < type->count; k++) {
            if (!k)
                text_format(listing->text, "%-18s%%%u = ", "Operand", step->literals[i]);
            append_scalar(listing->text, lane_operand(lane, step, i) + k, type->scalar);
            text_format(listing->text, "%s", k + 1 < type->count ? ", " : "\n");
        }
    }
}

static void append_symptom(struct text *text, const char *allowed, const char *observed,
                           const struct symptom *symptom)
{
    text_format(text, "%-18s", allowed);
    append_allowed(text, symptom);
    text_format(text, "\n%-18s", observed);
    append_observed(text, symptom);
    text_format(text, "\n");
}

void describe_fault_in_full(struct text *text, const struct fault *fault)
{
    const struct harness *harness = &fault->harness;
    struct operand_listing listing = {fault, text};
    struct job job = {0};

    text_format(text, "%-18s", "Fault");
    describe_fault(text, fault);
    text_format(text, "\n");
    if (fault->step) {
        text_format(text, "%-18s", "Instruction");
        append_culprit(text, fault);
        text_format(text, "\n");
        input_run(&job, harness->exe, harness->first_own_id, &fault->input, 1,
                  (struct observer){list_operands, true, &listing});
        job_free(&job);
    }
    if (fault->has_result)
        append_symptom(text, "Allowed", "Observed", &fault->result_of_step);
    if (fault->outcome == OUTCOME_DIFFERS && !(fault->has_result && harness->subject.exposed_count))
        append_symptom(text, fault->has_result ? "Output allowed" : "Allowed",
                       fault->has_result ? "Output observed" : "Observed", &fault->output);
}
