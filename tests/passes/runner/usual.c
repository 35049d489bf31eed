/* Types and constants whose names say what they are. */
#include "tests/passes/runner/case.h"

#include "base/text.h"

#include <inttypes.h>
#include <stdlib.h>

static bool is_number(const char *text)
{
    return *text && !text[strspn(text, "0123456789")];
}

/* --- From a name to a definition --- */

/* Splits at each `separator` outside angle brackets. */
static word_list split_at(struct job *job, const char *text, size_t length, char separator)
{
    word_list parts = {0};
    size_t start = 0;
    int depth = 0;

    for (size_t i = 0; i <= length; i++) {
        if (i == length || (text[i] == separator && !depth)) {
            VECTOR_PUSH(job, &parts, job_format(job, "%.*s", (int)(i - start), text + start));
            start = i + 1;
        } else {
            depth += (text[i] == '<') - (text[i] == '>');
        }
    }
    return parts;
}

/* A scalar, a vector or a matrix: "%f32x2x3" is three columns of "%f32x2". */
struct shape {
    struct scalar scalar;
    const char *part; /* NULL for a scalar */
    unsigned count, depth;
};

static struct shape shape_named(struct job *job, const char *name)
{
    const char *last = strrchr(name, 'x');

    if (!last || last[1] < '2' || last[1] > '4' || last[2])
        return (struct shape){scalar_named(name), .count = 1};
    const char *part = job_format(job, "%.*s", (int)(last - name), name);
    struct shape inner = shape_named(job, part);
    return (struct shape){inner.scalar, part, last[1] - '0', inner.depth + 1};
}

static const char *shape_definition(struct job *job, struct shape shape)
{
    if (shape.part)
        return job_format(job, "%s %s %u", shape.depth == 1 ? "OpTypeVector" : "OpTypeMatrix",
                          shape.part, shape.count);
    if (shape.scalar.kind == 'b')
        return "OpTypeBool";
    if (shape.scalar.kind == 'f')
        return job_format(job, "OpTypeFloat %u", shape.scalar.width);
    return job_format(job, "OpTypeInt %u %d", shape.scalar.width, shape.scalar.kind == 'i');
}

static const char *template_definition(struct job *job, const char *name)
{
    const char *inside = strchr(name, '<') + 1;
    word_list parts = split_at(job, inside, strlen(inside) - 1, ',');
    const char *first = parts.items[0], *second = parts.count == 2 ? parts.items[1] : NULL;
    struct text text = {.arena = &job->arena};

    if (starts_with(name, "%ptr<") && second)
        return job_format(job, "OpTypePointer %s %%%s", first, second);
    if (starts_with(name, "%array<") && second)
        return job_format(job, "OpTypeArray %%%s %%%s%s", first, is_number(second) ? "u32_" : "",
                          second);
    if (starts_with(name, "%array<"))
        text_format(&text, "OpTypeRuntimeArray");
    else if (starts_with(name, "%struct<"))
        text_format(&text, "OpTypeStruct");
    else if (starts_with(name, "%fn<"))
        text_format(&text, "OpTypeFunction");
    else
        return NULL;
    VECTOR_FOR_EACH(const char *, part, &parts)
        text_format(&text, " %%%s", *part);
    return text_string(&text);
}

/* A scalar or vector constant: "%f32_1.5", "%u32x2_1_2", or "%u32x4_7" for four sevens. */
struct constant {
    const char *type; /* NULL if the name is none */
    struct shape shape;
    uint64_t values[4];
};

static struct constant constant_named(struct job *job, const char *name)
{
    if (same(name, "%true") || same(name, "%false"))
        name = job_format(job, "%%bool_%s", name + 1);
    word_list parts = split_at(job, name, strlen(name), '_');
    struct constant constant = {parts.items[0], shape_named(job, parts.items[0])};

    if (!constant.shape.scalar.kind || constant.shape.depth > 1 ||
        (parts.count != 2 && parts.count != constant.shape.count + 1))
        return (struct constant){0};
    for (unsigned i = 0; i < constant.shape.count; i++) {
        const char *value = parts.items[MIN(i + 1, parts.count - 1)];
        if (!number_parse(constant.shape.scalar, value, &constant.values[i]))
            return (struct constant){0};
    }
    return constant;
}

static const char *scalar_constant_name(struct job *job, const char *type, uint64_t bits)
{
    const char *value = number_text(job, scalar_named(type), bits);
    return same(type, "%bool") ? job_format(job, "%%%s", value)
                               : job_format(job, "%s_%s", type, value);
}

static const char *constant_name(struct job *job, const struct constant *constant)
{
    struct text text = {.arena = &job->arena};
    unsigned count = 1;

    if (!constant->shape.part)
        return scalar_constant_name(job, constant->type, constant->values[0]);
    for (unsigned i = 1; i < constant->shape.count; i++) {
        if (constant->values[i] != constant->values[0])
            count = constant->shape.count;
    }
    text_format(&text, "%s", constant->type);
    for (unsigned i = 0; i < count; i++)
        text_format(&text, "_%s", number_text(job, constant->shape.scalar, constant->values[i]));
    return text_string(&text);
}

static const char *constant_definition(struct job *job, const struct constant *constant)
{
    struct scalar scalar = constant->shape.scalar;
    struct text text = {.arena = &job->arena};
    uint64_t bits = constant->values[0];

    if (constant->shape.part) {
        text_format(&text, "OpConstantComposite %s", constant->type);
        for (unsigned i = 0; i < constant->shape.count; i++)
            text_format(&text, " %s",
                        scalar_constant_name(job, constant->shape.part, constant->values[i]));
    } else if (scalar.kind == 'b') {
        text_format(&text, "OpConstant%s %%bool", bits ? "True" : "False");
    } else {
        if (scalar.kind == 'i' && scalar.width < 32 && bits >> (scalar.width - 1))
            bits |= UINT32_MAX << scalar.width;
        /* The assembler takes "!" for a raw word, which keeps any NaN's bits. */
        text_format(&text, "OpConstant %s !%" PRIu32, constant->type, (uint32_t)bits);
        if (scalar.width == 64)
            text_format(&text, " !%" PRIu32, (uint32_t)(bits >> 32));
    }
    return text_string(&text);
}

static const char *definition_text(struct job *job, const char *name)
{
    struct shape shape = shape_named(job, name);
    struct constant constant = constant_named(job, name);
    const char *suffix = strrchr(name, '_');

    if (shape.scalar.kind)
        return shape_definition(job, shape);
    if (constant.type)
        return constant_definition(job, &constant);
    if (same(name, "%void"))
        return "OpTypeVoid";
    if (same(name, "%glsl"))
        return "OpExtInstImport \"GLSL.std.450\"";
    if (suffix && (same(suffix, "_null") || same(suffix, "_undef")))
        return job_format(job, "%s %.*s", suffix[1] == 'n' ? "OpConstantNull" : "OpUndef",
                          (int)(suffix - name), name);
    if (strchr(name, '<') && name[strlen(name) - 1] == '>')
        return template_definition(job, name);
    return NULL;
}

struct line *usual_definition(struct job *job, const char *name)
{
    const char *text = definition_text(job, name);
    return text ? line_format(job, "%s = %s", name, text) : NULL;
}

const char *usual_canonical_name(struct job *job, const char *name)
{
    struct constant constant = constant_named(job, name);
    return constant.type ? constant_name(job, &constant) : name;
}

const char *usual_type_of(struct job *job, const char *name)
{
    const struct line *line = usual_definition(job, name);
    return line ? line_operand(line, 0) : NULL;
}

/* --- From a definition to a name --- */

static const char *template_name(struct job *job, const char *template, const struct line *line)
{
    struct text text = {.arena = &job->arena};

    text_format(&text, "%%%s", template);
    for (uint32_t i = 0; i < line->operands.count; i++) {
        const char *operand = line->operands.items[i];
        struct constant length = constant_named(job, operand);
        text_append(&text, i ? "," : "<", 1);
        if (length.type && same(length.type, "%u32"))
            text_format(&text, "%" PRIu64, length.values[0]);
        else
            text_format(&text, "%s", operand + (operand[0] == '%'));
    }
    text_append(&text, ">", 1);
    return text_string(&text);
}

static const char *type_name(struct job *job, const struct line *line)
{
    static const char *const templates[][2] = {
        {"OpTypePointer", "ptr"},   {"OpTypeArray", "array"}, {"OpTypeRuntimeArray", "array"},
        {"OpTypeStruct", "struct"}, {"OpTypeFunction", "fn"},
    };
    const char *first = line_operand(line, 0), *second = line_operand(line, 1);

    if (same(line->op, "OpTypeVoid"))
        return "%void";
    if (same(line->op, "OpTypeBool"))
        return "%bool";
    if (same(line->op, "OpTypeFloat") && !*second)
        return job_format(job, "%%f%s", first);
    if (same(line->op, "OpTypeInt"))
        return job_format(job, "%%%c%s", same(second, "0") ? 'u' : 'i', first);
    if ((same(line->op, "OpTypeVector") || same(line->op, "OpTypeMatrix")) &&
        shape_named(job, first).scalar.kind)
        return job_format(job, "%sx%s", first, second);
    for (size_t i = 0; i < COUNT_OF(templates); i++) {
        if (same(line->op, templates[i][0]) && *first)
            return template_name(job, templates[i][1], line);
    }
    return NULL;
}

static const char *vector_constant_name(struct job *job, const struct line *line)
{
    const char *type = line_operand(line, 0);
    struct constant constant = {type, shape_named(job, type)};

    if (!constant.shape.scalar.kind || constant.shape.depth != 1)
        return NULL;
    for (unsigned i = 0; i < constant.shape.count; i++) {
        struct constant component = constant_named(job, line_operand(line, i + 1));
        if (!component.type)
            return NULL;
        constant.values[i] = component.values[0];
    }
    return constant_name(job, &constant);
}

const char *usual_name(struct job *job, const struct line *line, const uint32_t *instruction)
{
    const char *first = line_operand(line, 0);
    struct scalar scalar = scalar_named(first);

    if (same(line->op, "OpExtInstImport") && same(first, "\"GLSL.std.450\""))
        return "%glsl";
    if (same(line->op, "OpConstantTrue") && scalar.kind)
        return "%true";
    if (same(line->op, "OpConstantFalse") && scalar.kind)
        return "%false";
    if (same(line->op, "OpConstantNull"))
        return job_format(job, "%s_null", first);
    if (same(line->op, "OpUndef"))
        return job_format(job, "%s_undef", first);
    if (same(line->op, "OpConstantComposite"))
        return vector_constant_name(job, line);
    if (same(line->op, "OpConstant") && scalar.kind) {
        uint64_t high = scalar.width == 64 ? instruction[4] : 0;
        return scalar_constant_name(job, first, high << 32 | instruction[3]);
    }
    return type_name(job, line);
}
