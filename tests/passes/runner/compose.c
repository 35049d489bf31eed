/* From a case's lines to a module: sorts them into sections, supplies what they leave out, numbers
 * the ids and assembles. */
#include "tests/passes/runner/case.h"

#include "base/text.h"
#include "tests/support/judge.h"

#include <stdlib.h>

enum section {
    CAPABILITIES,
    EXTENSIONS,
    IMPORTS,
    MEMORY_MODEL,
    ENTRY_POINTS,
    MODES,
    SOURCES,
    NAMES,
    ANNOTATIONS,
    GLOBALS,
    MAIN,
    FUNCTIONS,
    BODY,
    SECTION_COUNT,
};

struct composer {
    const struct test_case *test;
    struct job *job;
    struct module *module;
    lines sections[SECTION_COUNT];
    lines ordered_globals; /* with the usual types and constants, each before its first use */
    bool lists_capabilities;
    struct map ids;
};

static enum section section_of(const struct line *line)
{
    static const struct {
        const char *prefix;
        enum section section;
    } prefixes[] = {
        {"OpCapability", CAPABILITIES},
        {"OpExtension", EXTENSIONS},
        {"OpExtInstImport", IMPORTS},
        {"OpMemoryModel", MEMORY_MODEL},
        {"OpEntryPoint", ENTRY_POINTS},
        {"OpExecutionMode", MODES},
        {"OpString", SOURCES},
        {"OpSource", SOURCES},
        {"OpName", NAMES},
        {"OpMemberName", NAMES},
        {"OpModuleProcessed", NAMES},
        {"OpDecorat", ANNOTATIONS},
        {"OpMemberDecorate", ANNOTATIONS},
        {"OpGroupDecorate", ANNOTATIONS},
        {"OpGroupMemberDecorate", ANNOTATIONS},
        {"OpType", GLOBALS},
        {"OpConstant", GLOBALS},
        {"OpSpecConstant", GLOBALS},
    };

    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        if (starts_with(line->op, prefixes[i].prefix))
            return prefixes[i].section;
    }
    bool is_variable = same(line->op, "OpVariable") || same(line->op, "OpUntypedVariableKHR");
    return is_variable && !same(line_operand(line, 1), "Function") ? GLOBALS : BODY;
}

static void add(struct composer *composer, enum section section, struct line *line)
{
    if (line->result)
        name_set(composer->job, &composer->module->definitions, line->result, line);
    VECTOR_PUSH(composer->job, &composer->sections[section], line);
}

/* Whether an operand in the section starts with `operand`. */
static bool has(const struct composer *composer, enum section section, const char *operand)
{
    VECTOR_FOR_EACH(struct line *, line, &composer->sections[section]) {
        VECTOR_FOR_EACH(const char *, word, &(*line)->operands) {
            if (starts_with(*word, operand))
                return true;
        }
    }
    return false;
}

/* Adds a line of the module's head unless the case has it. */
static void supply(struct composer *composer, struct line *line)
{
    enum section section = section_of(line);

    VECTOR_FOR_EACH(struct line *, other, &composer->sections[section]) {
        if (line_equal(*other, line))
            return;
    }
    add(composer, section, line);
}

/* `loose` takes the instructions that stand in no function. */
static void sort_lines(struct composer *composer, lines all, enum section loose)
{
    bool in_function = false;

    VECTOR_FOR_EACH(struct line *, line, &all) {
        enum section section = section_of(*line);
        in_function |= same((*line)->op, "OpFunction");
        add(composer, section != BODY ? section : in_function ? FUNCTIONS : loose, *line);
        in_function &= !same((*line)->op, "OpFunctionEnd");
    }
}

/* --- Wrapping a body --- */

static const char *type_of(const struct composer *composer, const char *value)
{
    const struct line *line = name_get(&composer->module->definitions, value);
    const char *type = line ? line_operand(line, 0) : usual_type_of(composer->job, value);

    if (!type)
        case_fail(composer->test, "%s is not defined", value);
    return type;
}

static struct signature find_signature(const struct composer *composer)
{
    struct signature signature = {0};

    VECTOR_FOR_EACH(struct line *, line, &composer->sections[BODY]) {
        if (same((*line)->op, "OpFunctionParameter"))
            VECTOR_PUSH(composer->job, &signature.parameters, line_operand(*line, 0));
        else if (same((*line)->op, "OpReturnValue"))
            signature.result = type_of(composer, line_operand(*line, 0));
    }
    if (signature.parameters.count && !signature.result)
        signature.result = "%void";
    return signature;
}

static void wrap(struct composer *composer, enum section section, const char *name,
                 struct signature signature, const char *label)
{
    struct job *job = composer->job;
    lines body = composer->sections[section];
    struct text type = {.arena = &job->arena};
    uint32_t at = 0;

    text_format(&type, "%s", signature.result + 1);
    VECTOR_FOR_EACH(const char *, parameter, &signature.parameters)
        text_format(&type, ",%s", *parameter + 1);
    composer->sections[section] = (lines){0};
    add(composer, section,
        line_format(job, "%s = OpFunction %s None %%fn<%s>", name, signature.result, type.bytes));
    for (; at < signature.parameters.count; at++)
        add(composer, section, body.items[at]);
    if (at == body.count || !same(body.items[at]->op, "OpLabel"))
        add(composer, section, line_format(job, "%s = OpLabel", label));
    if (at == body.count)
        add(composer, section, line_format(job, "OpReturn"));
    for (; at < body.count; at++)
        add(composer, section, body.items[at]);
    add(composer, section, line_format(job, "OpFunctionEnd"));
}

static void call_with_zeros(struct composer *composer, struct signature signature)
{
    struct job *job = composer->job;
    struct line *call =
        line_format(job, "%%main.call = OpFunctionCall %s %%test", signature.result);

    VECTOR_FOR_EACH(const char *, type, &signature.parameters) {
        const char *argument = job_format(job, "%s_null", *type);
        if (starts_with(*type, "%ptr<Function,")) {
            argument = job_format(job, "%%main.%u", call->operands.count);
            add(composer, MAIN, line_format(job, "%s = OpVariable %s Function", argument, *type));
        }
        VECTOR_PUSH(job, &call->operands, argument);
    }
    add(composer, MAIN, call);
    add(composer, MAIN, line_format(job, "OpReturn"));
}

static void supply_entry_point(struct composer *composer)
{
    const struct test_case *test = composer->test;
    struct job *job = composer->job;
    struct line *entry = line_format(job, "OpEntryPoint %s %%main \"main\"", test->stage->model);

    VECTOR_FOR_EACH(struct line *, line, &composer->sections[GLOBALS]) {
        const char *storage = line_operand(*line, 1);
        if (strstr((*line)->op, "Variable") && (test->version->word >= IR_VERSION(1, 4) ||
                                                same(storage, "Input") || same(storage, "Output")))
            VECTOR_PUSH(job, &entry->operands, (*line)->result);
    }
    add(composer, ENTRY_POINTS, entry);
    for (size_t i = 0; i < COUNT_OF(test->stage->lines) && test->stage->lines[i]; i++)
        supply(composer, line_format(job, "%s", test->stage->lines[i]));
    if (same(test->stage->name, "compute") && !has(composer, MODES, "LocalSize"))
        supply(composer,
               line_format(job, "OpExecutionMode %%main LocalSize %u 1 1", test->invocations));
}

static void wrap_body(struct composer *composer, bool for_rows)
{
    struct signature signature = find_signature(composer), main = {"%void"};

    composer->module->signature = signature;
    if (signature.result) {
        if (for_rows)
            sort_lines(composer, rows_write_main(composer->test, composer->module), MAIN);
        else
            call_with_zeros(composer, signature);
        wrap(composer, MAIN, "%main", main, "%main.entry");
        wrap(composer, BODY, "%test", signature, "%entry");
    } else {
        wrap(composer, BODY, "%main", main, "%entry");
    }
    supply_entry_point(composer);
}

/* --- The usual types and constants --- */

static void supply_capability_for(struct composer *composer, const char *type)
{
    struct scalar scalar = scalar_named(type);

    if (scalar.kind && scalar.width != 32 && !composer->lists_capabilities)
        supply(composer, line_format(composer->job, "OpCapability %s%u",
                                     scalar.kind == 'f' ? "Float" : "Int", scalar.width));
}

static void define_operands(struct composer *composer, const struct line *line);

static void define(struct composer *composer, const char *written)
{
    const char *name = usual_canonical_name(composer->job, written);

    if (name_get(&composer->module->definitions, written) ||
        name_get(&composer->module->definitions, name))
        return;
    struct line *line = usual_definition(composer->job, name);
    if (!line)
        case_fail(composer->test, "%s is not defined", name);
    name_set(composer->job, &composer->module->definitions, name, line);
    define_operands(composer, line);
    supply_capability_for(composer, name);
    if (section_of(line) == IMPORTS)
        add(composer, IMPORTS, line);
    else
        VECTOR_PUSH(composer->job, &composer->ordered_globals, line);
}

static void define_operands(struct composer *composer, const struct line *line)
{
    VECTOR_FOR_EACH(const char *, operand, &line->operands) {
        if ((*operand)[0] == '%')
            define(composer, *operand);
    }
}

static void define_usual(struct composer *composer)
{
    VECTOR_FOR_EACH(struct line *, line, &composer->sections[GLOBALS]) {
        define_operands(composer, *line);
        VECTOR_PUSH(composer->job, &composer->ordered_globals, *line);
    }
    for (enum section section = MODES; section < SECTION_COUNT; section++) {
        VECTOR_FOR_EACH(struct line *, line, &composer->sections[section])
            define_operands(composer, *line);
    }
    composer->sections[GLOBALS] = composer->ordered_globals;
}

static void spell_out_decorations(struct composer *composer)
{
    for (enum section section = GLOBALS; section < SECTION_COUNT; section++) {
        VECTOR_FOR_EACH(struct line *, line, &composer->sections[section]) {
            VECTOR_FOR_EACH(const char *, decoration, &(*line)->decorations)
                add(composer, ANNOTATIONS,
                    line_format(composer->job, "OpDecorate%s %s %s",
                                strchr(*decoration, '%') ? "Id" : "", (*line)->result,
                                *decoration));
        }
    }
}

/* --- Assembling --- */

static const char *numbered(struct composer *composer, const char *word)
{
    struct module *module = composer->module;

    if (word[0] != '%')
        return word;
    if (!name_get(&module->definitions, word))
        word = usual_canonical_name(composer->job, word);
    if (!name_get(&composer->ids, word)) {
        name_set(composer->job, &composer->ids, word,
                 job_format(composer->job, "%%%u", module->names.count));
        VECTOR_PUSH(composer->job, &module->names, word);
    }
    return name_get(&composer->ids, word);
}

static void assemble(struct composer *composer)
{
    const struct test_case *test = composer->test;
    struct module *module = composer->module;
    struct text text = {.arena = &composer->job->arena};

    VECTOR_PUSH(composer->job, &module->names, "");
    for (enum section section = 0; section < SECTION_COUNT; section++) {
        VECTOR_FOR_EACH(struct line *, line, &composer->sections[section]) {
            if ((*line)->result)
                text_format(&text, "%s = ", numbered(composer, (*line)->result));
            text_format(&text, "%s", (*line)->op);
            VECTOR_FOR_EACH(const char *, operand, &(*line)->operands)
                text_format(&text, " %s", numbered(composer, *operand));
            text_append(&text, "\n", 1);
            VECTOR_PUSH(composer->job, &module->instructions, *line);
        }
    }
    const char *complaint =
        judge_assemble(text.arena, test->version->environment, text_string(&text), &module->code);
    if (complaint)
        case_fail(test, "it does not assemble: %s", complaint);
}

struct module compose_module(const struct test_case *test, lines given, bool for_rows)
{
    struct module module = {0};
    struct composer composer = {test, test->job, &module};
    bool is_whole = false;

    VECTOR_FOR_EACH(struct line *, line, &given) {
        is_whole |= same((*line)->op, "OpEntryPoint");
        composer.lists_capabilities |=
            same((*line)->op, "OpCapability") && same(line_operand(*line, 0), "Shader");
    }
    if (!composer.lists_capabilities)
        supply(&composer, line_format(test->job, "OpCapability Shader"));
    sort_lines(&composer, given, is_whole ? GLOBALS : BODY);
    if (!is_whole)
        wrap_body(&composer, for_rows);
    if (!composer.sections[MEMORY_MODEL].count)
        supply(&composer, line_format(test->job, "OpMemoryModel Logical GLSL450"));
    spell_out_decorations(&composer);
    define_usual(&composer);
    assemble(&composer);
    return module;
}

const char *module_complaint(const struct test_case *test, const struct module *module,
                             struct code code)
{
    struct text text = {.arena = &test->job->arena};
    const char *complaint =
        judge_validate(text.arena, test->version->environment, CASE_VALIDATOR_FLAGS, code);

    if (!complaint)
        return NULL;
    for (const char *at = complaint; *at;) {
        char *end;
        unsigned long id = strtoul(at + 1, &end, 10);
        bool is_named = *at == '%' && id && id < module->names.count;
        if (is_named)
            text_format(&text, "%s", module->names.items[id]);
        else
            text_append(&text, at, 1);
        at = is_named ? end : at + 1;
    }
    return text_string(&text);
}
