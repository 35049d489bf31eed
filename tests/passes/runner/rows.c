/* The compute shader around %test: each invocation loads one row's arguments, calls it and stores
 * the result. Values are loaded, so the driver cannot fold the instruction under test. */
#include "tests/passes/runner/case.h"

#include <stdlib.h>

struct writer {
    const struct test_case *test;
    const struct module *module;
    lines main;
    const char *first_word; /* of this row */
    uint32_t next_word;     /* from there */
};

static const struct line *definition_of(const struct test_case *test, const struct module *module,
                                        const char *name)
{
    const struct line *line = name_get(&module->definitions, name);

    if (!line && !(line = usual_definition(test->job, name)))
        case_fail(test, "%s is not defined", name);
    return line;
}

/* The types of a composite's members. */
static word_list members_of(const struct test_case *test, const struct module *module,
                            const char *type)
{
    const struct line *line = definition_of(test, module, type);
    const char *count = line_operand(line, 1);
    word_list members = {0};

    if (same(line->op, "OpTypeStruct"))
        return line->operands;
    if (same(line->op, "OpTypeArray"))
        count = line_operand(definition_of(test, module, count), 1);
    else if (!same(line->op, "OpTypeVector") && !same(line->op, "OpTypeMatrix"))
        case_fail(test, "a row cannot hold a %s", type);
    for (unsigned long i = strtoul(count + (count[0] == '!'), NULL, 0); i; i--)
        VECTOR_PUSH(test->job, &members, line_operand(line, 0));
    return members;
}

void rows_flatten(const struct test_case *test, const struct module *module, const char *type,
                  scalars *flat)
{
    if (scalar_named(type).kind) {
        VECTOR_PUSH(test->job, flat, scalar_named(type));
        return;
    }
    word_list members = members_of(test, module, type);
    VECTOR_FOR_EACH(const char *, member, &members)
        rows_flatten(test, module, *member, flat);
}

static struct line *append(struct writer *writer, struct line *line)
{
    VECTOR_PUSH(writer->test->job, &writer->main, line);
    return line;
}

static struct line *append_value(struct writer *writer, struct line *line)
{
    line->result = job_format(writer->test->job, "%%main.%u", writer->main.count);
    return append(writer, line);
}

#define STATEMENT(writer, ...) append(writer, line_format((writer)->test->job, __VA_ARGS__))
#define VALUE_LINE(writer, ...) append_value(writer, line_format((writer)->test->job, __VA_ARGS__))
#define VALUE(writer, ...) (VALUE_LINE(writer, __VA_ARGS__)->result)

static const char *word_pointer(struct writer *writer, const char *buffer, uint32_t word)
{
    const char *index = VALUE(writer, "OpIAdd %%u32 %s %%u32_%u", writer->first_word, word);
    return VALUE(writer, "OpAccessChain %%ptr<StorageBuffer,u32> %s %%u32_0 %s", buffer, index);
}

static const char *load_word(struct writer *writer, uint32_t word)
{
    const char *pointer = word_pointer(writer, "%main.inputs", word);
    return VALUE(writer, "OpLoad %%u32 %s", pointer);
}

static void store_word(struct writer *writer, uint32_t word, const char *value)
{
    const char *pointer = word_pointer(writer, "%main.outputs", word);
    STATEMENT(writer, "OpStore %s %s", pointer, value);
}

static const char *load_scalar(struct writer *writer, const char *type)
{
    struct scalar scalar = scalar_named(type);
    uint32_t word = writer->next_word;
    const char *low = load_word(writer, word);

    writer->next_word += 2;
    if (scalar.kind == 'b')
        return VALUE(writer, "OpINotEqual %%bool %s %%u32_0", low);
    if (scalar.width < 32) {
        const char *packed = VALUE(writer, "OpBitcast %sx%u %s", type, 32 / scalar.width, low);
        return VALUE(writer, "OpCompositeExtract %s %s 0", type, packed);
    }
    if (scalar.width == 64) {
        const char *high = load_word(writer, word + 1);
        low = VALUE(writer, "OpCompositeConstruct %%u32x2 %s %s", low, high);
    }
    return same(type, "%u32") ? low : VALUE(writer, "OpBitcast %s %s", type, low);
}

static void store_scalar(struct writer *writer, const char *type, const char *value)
{
    struct scalar scalar = scalar_named(type);
    uint32_t word = writer->next_word;

    writer->next_word += 2;
    if (scalar.kind == 'b') {
        value = VALUE(writer, "OpSelect %%u32 %s %%u32_1 %%u32_0", value);
    } else if (scalar.width == 64) {
        const char *pair = VALUE(writer, "OpBitcast %%u32x2 %s", value);
        store_word(writer, word + 1, VALUE(writer, "OpCompositeExtract %%u32 %s 1", pair));
        value = VALUE(writer, "OpCompositeExtract %%u32 %s 0", pair);
    } else if (scalar.width < 32) {
        struct line *packed =
            VALUE_LINE(writer, "OpCompositeConstruct %sx%u", type, 32 / scalar.width);
        for (unsigned i = 0; i < 32 / scalar.width; i++)
            VECTOR_PUSH(writer->test->job, &packed->operands, value);
        value = VALUE(writer, "OpBitcast %%u32 %s", packed->result);
    } else if (scalar.kind != 'u') {
        value = VALUE(writer, "OpBitcast %%u32 %s", value);
    }
    store_word(writer, word, value);
}

/* Loads a value of each type, and then appends `line` with them as its last operands. */
static const char *load_into(struct writer *writer, struct line *line, word_list types)
{
    struct job *job = writer->test->job;

    VECTOR_FOR_EACH(const char *, type, &types) {
        const char *value =
            scalar_named(*type).kind
                ? load_scalar(writer, *type)
                : load_into(writer, line_format(job, "OpCompositeConstruct %s", *type),
                            members_of(writer->test, writer->module, *type));
        VECTOR_PUSH(job, &line->operands, value);
    }
    return append_value(writer, line)->result;
}

static void store(struct writer *writer, const char *type, const char *value)
{
    if (scalar_named(type).kind) {
        store_scalar(writer, type, value);
        return;
    }
    word_list members = members_of(writer->test, writer->module, type);
    for (uint32_t i = 0; i < members.count; i++)
        store(writer, members.items[i],
              VALUE(writer, "OpCompositeExtract %s %s %u", members.items[i], value, i));
}

static void start_row(struct writer *writer, const char *row, word_list types)
{
    scalars flat = {0};

    VECTOR_FOR_EACH(const char *, type, &types)
        rows_flatten(writer->test, writer->module, *type, &flat);
    writer->first_word = VALUE(writer, "OpIMul %%u32 %s %%u32_%u", row, 2 * flat.count);
    writer->next_word = 0;
}

/* An entry point may have only one variable for a built-in. */
static const char *invocation_variable(struct writer *writer)
{
    static const char decoration[] = "BuiltIn GlobalInvocationId";

    VECTOR_FOR_EACH(struct line *, line, &writer->test->given) {
        if ((*line)->decorations.count && same((*line)->decorations.items[0], decoration))
            return (*line)->result;
    }
    return VALUE(writer, "OpVariable %%ptr<Input,u32x3> Input @%s", decoration);
}

static void declare_buffers(struct writer *writer)
{
    if (writer->test->version->word < IR_VERSION(1, 3))
        STATEMENT(writer, "OpExtension \"SPV_KHR_storage_buffer_storage_class\"");
    STATEMENT(writer, "%%main.words = OpTypeRuntimeArray %%u32 @ArrayStride 4");
    STATEMENT(writer, "%%main.block = OpTypeStruct %%main.words @Block");
    STATEMENT(writer, "OpMemberDecorate %%main.block 0 Offset 0");
    for (unsigned binding = 0; binding < 2; binding++)
        STATEMENT(writer,
                  "%%main.%s = OpVariable %%ptr<StorageBuffer,main.block> StorageBuffer "
                  "@DescriptorSet %d @Binding %u",
                  binding ? "outputs" : "inputs", ROWS_SET, binding);
}

lines rows_write_main(const struct test_case *test, const struct module *module)
{
    struct writer writer = {test, module};
    struct signature signature = module->signature;

    if (!same(test->stage->name, "compute"))
        case_fail(test, "rows for a function need the compute stage");
    declare_buffers(&writer);
    const char *variable = invocation_variable(&writer);
    const char *invocation = VALUE(&writer, "OpLoad %%u32x3 %s", variable);
    const char *row = VALUE(&writer, "OpCompositeExtract %%u32 %s 0", invocation);

    start_row(&writer, row, signature.parameters);
    const char *result =
        load_into(&writer, line_format(test->job, "OpFunctionCall %s %%test", signature.result),
                  signature.parameters);
    start_row(&writer, row, (word_list){&signature.result, 1});
    store(&writer, signature.result, result);
    STATEMENT(&writer, "OpReturn");
    return writer.main;
}
