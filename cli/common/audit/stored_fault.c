#include "cli/common/audit/stored_fault.h"

#include "audit/audit.h"
#include "audit/inputs/search.h"
#include "base/os.h"
#include "base/parse.h"
#include "base/path.h"
#include "cli/common/planning.h"
#include "config/rules/reader.h"
#include "ir/raw.h"

#include <inttypes.h>

enum { FILE_LIMIT = 64 << 20, GROUP_LIMIT = 16, ARRAY_LENGTH_LIMIT = 1 << 16 };

static const char *const float_styles[] = {
    [FLOATS_UNIT] = "unit",     [FLOATS_POSITIVE] = "positive",       [FLOATS_SIGNED] = "signed",
    [FLOATS_HALVES] = "halves", [FLOATS_BINARY] = "binary",           [FLOATS_WIDE] = "wide",
    [FLOATS_EDGES] = "edges",   [FLOATS_CONSTANTS] = "constants",     [FLOATS_ZERO] = "zero",
    [FLOATS_MIXED] = "mixed",   [FLOATS_MOSTLY_UNIT] = "mostly-unit",
};
static const char *const integer_styles[] = {
    [INTEGERS_SMALL] = "small",   [INTEGERS_BINARY] = "binary",       [INTEGERS_ZERO] = "zero",
    [INTEGERS_SIGNED] = "signed", [INTEGERS_MEDIUM] = "medium",       [INTEGERS_WIDE] = "wide",
    [INTEGERS_EDGES] = "edges",   [INTEGERS_CONSTANTS] = "constants", [INTEGERS_MIXED] = "mixed",
};
static const char *const spreads[] = {
    [SPREAD_NONE] = "none", [SPREAD_SMALL] = "small", [SPREAD_FULL] = "full"};
static const char *const texture_styles[] = {
    [TEXTURES_PLAIN] = "plain",
    [TEXTURES_MIPMAPPED] = "mipmapped",
    [TEXTURES_FILTERED] = "filtered",
};
static const char *const triangles[] = {
    [TRIANGLE_FRONT] = "front",
    [TRIANGLE_BACK] = "back",
    [TRIANGLE_OF_THREE_PIXELS] = "three-pixels",
    [TRIANGLE_OF_ONE_PIXEL] = "one-pixel",
};

/* --- Writing --- */

/* Most readers of JSON keep only 53 bits of a number. */
static const char *hexadecimal(struct arena *arena, uint64_t bits)
{
    return cli_format(arena, "0x%016" PRIx64, bits);
}

static void put_fixed(struct json_writer *json, const char *key, const struct input *input,
                      bool is_address)
{
    json_open_object(json, key);
    for (uint32_t i = 0; i < input->fixed_count; i++) {
        if (input->fixed[i].is_address == is_address)
            json_put_string(json, hexadecimal(json->arena, input->fixed[i].key),
                            hexadecimal(json->arena, input->fixed[i].bits));
    }
    json_close(json);
}

static void put_input(struct json_writer *json, const struct input *input)
{
    json_open_object(json, "input");
    json_put_string(json, "seed", hexadecimal(json->arena, input->seed));
    json_put_number(json, "round", input->round);
    json_put_string(json, "floats", float_styles[input->floats]);
    json_put_string(json, "integers", integer_styles[input->integers]);
    json_put_string(json, "spread", spreads[input->spread]);
    json_put_string(json, "textures", texture_styles[input->textures]);
    json_put_string(json, "triangle", triangles[input->triangle]);
    json_put_number(json, "groups", input->groups);
    json_put_number(json, "array_length", input->array_length);
    json_put_number(json, "step_limit", input->step_limit);
    put_fixed(json, "values", input, false);
    put_fixed(json, "addresses", input, true);
    json_close(json);
}

const char *stored_fault_text(struct arena *arena, const struct stored_fault *fault)
{
    const struct subject *subject = &fault->subject;
    struct json_writer json = {arena};

    json_open_object(&json, NULL);
    json_put_number(&json, "format", 1);
    json_put_format(&json, "hash", "%016" PRIx64, fault->hash);
    json_put_string(&json, "module", fault->module);
    json_put_string(&json, "entry_point", subject->entry_point);
    json_put_string(&json, "stage", ir_stage_name(subject->stage));
    json_put_bool(&json, "fails", fault->is_failure);
    json_put_string(&json, "why", fault->why);
    json_put_string(&json, "instruction",
                    fault->instruction ? ir_op_name(fault->instruction) : NULL);
    json_put_string(&json, "cure", fault->cure);
    json_open_list(&json, "constants");
    for (uint32_t i = 0; i < subject->specialization.count; i++) {
        const struct specialization_value *value = &subject->specialization.values[i];

        json_open_object(&json, NULL);
        json_put_number(&json, "id", value->id);
        json_put_number(&json, "size", value->size);
        json_put_string(&json, "bits", hexadecimal(arena, value->bits));
        json_close(&json);
    }
    json_close(&json);
    put_input(&json, subject->first_input);
    return cli_json(&json);
}

/* --- Reading --- */

/* A default in place of a lost member could hide the fault. */
static void read_all_members(struct reader *r, const struct json *object, struct names keys,
                             const struct json **members)
{
    reader_members(r, object, keys, members);
    for (size_t i = 0; i < keys.count; i++) {
        if (!members[i])
            reader_fail(r, object, "the key \"%s\" is missing", names_at(keys, i));
    }
}

static uint32_t read_number(struct reader *r, const struct json *value, uint32_t least,
                            uint32_t most)
{
    uint32_t number;

    if (value->kind != JSON_NUMBER)
        reader_fail_kind(r, value, "a number");
    if (!parse_number(reader_word(r, value), &number) || number < least || number > most)
        reader_fail(r, value, "\"%s\" takes a whole number from %u to %u, not %.40s", value->key,
                    least, most, value->text);
    return number;
}

/* `text` is the value's own, or its key. */
static uint64_t parse_bits(struct reader *r, const struct json *value, const char *text)
{
    uint64_t bits;

    if (!parse_hash(text, &bits))
        reader_fail(r, value, "\"%.80s\" is not 16 hexadecimal digits", text);
    return bits;
}

static uint64_t read_bits(struct reader *r, const struct json *value)
{
    return parse_bits(r, value, reader_string(r, value));
}

static unsigned read_name(struct reader *r, const struct json *value, struct names names,
                          const char *what)
{
    return names_require(r->job, names, what, reader_string(r, value));
}

static struct input with_fixed(struct reader *r, struct input input, const struct json *object,
                               bool is_address)
{
    VECTOR(struct fixed_value) values = {0};

    if (object->kind != JSON_OBJECT)
        reader_fail_kind(r, object, "an object");
    for (const struct json *member = object->first; member; member = member->next) {
        struct fixed_value value = {parse_bits(r, member, member->key), .is_address = is_address};

        value.bits = read_bits(r, member);
        VECTOR_PUSH(r->job, &values, value);
    }
    return values.count ? input_with(r->job, input, values.items, values.count) : input;
}

static const struct input *read_input(struct reader *r, const struct json *object)
{
    enum {
        SEED,
        ROUND,
        FLOATS,
        INTEGERS,
        SPREAD,
        TEXTURES,
        TRIANGLE,
        GROUPS,
        ARRAY_LENGTH,
        STEP_LIMIT,
        VALUES,
        ADDRESSES,
    };
    static const char *const keys[] = {"seed",         "round",      "floats",   "integers",
                                       "spread",       "textures",   "triangle", "groups",
                                       "array_length", "step_limit", "values",   "addresses"};
    const struct json *members[COUNT_OF(keys)];
    struct input *input = JOB_NEW(r->job, struct input);

    read_all_members(r, object, NAMES(keys), members);
    input->seed = read_bits(r, members[SEED]);
    input->round = read_number(r, members[ROUND], 0, UINT32_MAX);
    input->floats = read_name(r, members[FLOATS], NAMES(float_styles), "style of floats");
    input->integers = read_name(r, members[INTEGERS], NAMES(integer_styles), "style of integers");
    input->spread = read_name(r, members[SPREAD], NAMES(spreads), "spread");
    input->textures = read_name(r, members[TEXTURES], NAMES(texture_styles), "style of textures");
    input->triangle = read_name(r, members[TRIANGLE], NAMES(triangles), "triangle");
    input->groups = read_number(r, members[GROUPS], 1, GROUP_LIMIT);
    input->array_length = read_number(r, members[ARRAY_LENGTH], 1, ARRAY_LENGTH_LIMIT);
    input->step_limit = read_number(r, members[STEP_LIMIT], 0, SEARCH_RUN_STEP_LIMIT);
    *input = with_fixed(r, *input, members[VALUES], false);
    *input = with_fixed(r, *input, members[ADDRESSES], true);
    return input;
}

static struct specialization read_constants(struct reader *r, const struct json *list)
{
    enum { ID, SIZE, BITS };
    static const char *const keys[] = {"id", "size", "bits"};
    VECTOR(struct specialization_value) values = {0};

    if (list->kind != JSON_LIST)
        reader_fail_kind(r, list, "a list");
    READER_FOR_EACH(r, item, list) {
        const struct json *members[COUNT_OF(keys)];
        struct specialization_value value;

        read_all_members(r, item, NAMES(keys), members);
        value.id = read_number(r, members[ID], 0, UINT32_MAX);
        value.size = read_number(r, members[SIZE], 0, sizeof value.bits);
        value.bits = read_bits(r, members[BITS]);
        VECTOR_PUSH(r->job, &values, value);
    }
    return (struct specialization){values.items, values.count};
}

static const char *read_cure(struct reader *r, const struct json *value)
{
    const char *item = reader_string(r, value), *equals = strchr(item, '=');
    int index = cli_find_pass(item);
    struct pass_value parsed;
    char why[256];

    if (index < 0)
        reader_fail(r, value, "unknown pass \"%.80s\"; see 'shadermend passes'", item);
    if (!pass_parse_value(pass_registry[index], equals ? equals + 1 : NULL, &parsed, why,
                          sizeof why))
        reader_fail(r, value, "%s", why);
    return item;
}

static const char *read_module_name(struct reader *r, const struct json *value)
{
    const char *name = reader_string(r, value);

    if (!*name || strpbrk(name, "/\\:"))
        reader_fail(r, value, "\"module\" takes the name of a file beside this one, not \"%.80s\"",
                    name);
    return name;
}

struct reading {
    struct reader reader;
    const struct json *root;
    struct stored_fault *fault;
};

static void read_fault(struct job *job, void *data)
{
    enum {
        FORMAT,
        HASH,
        MODULE,
        ENTRY_POINT,
        STAGE,
        FAILS,
        WHY,
        INSTRUCTION,
        CURE,
        CONSTANTS,
        INPUT,
    };
    static const char *const keys[] = {"format", "hash",      "module", "entry_point",
                                       "stage",  "fails",     "why",    "instruction",
                                       "cure",   "constants", "input"};
    struct reading *reading = data;
    struct reader *r = &reading->reader;
    struct stored_fault *fault = reading->fault;
    const struct json *format = json_member(reading->root, "format"), *members[COUNT_OF(keys)];

    (void)job;
    if (!format)
        reader_fail(r, reading->root, "a fault is an object: {\"format\": 1, \"module\": ...}");
    if (strcmp(reader_word(r, format), "1") != 0)
        reader_fail(r, format, "the format is %.20s, but this Shadermend reads format 1",
                    format->text);
    read_all_members(r, reading->root, NAMES(keys), members);
    fault->hash = read_bits(r, members[HASH]);
    fault->module = read_module_name(r, members[MODULE]);
    fault->subject.entry_point = reader_string(r, members[ENTRY_POINT]);
    fault->subject.stage = 1u << read_name(r, members[STAGE], NAMES(ir_stage_names), "stage");
    fault->is_failure = reader_bool(r, members[FAILS]);
    fault->why = reader_string(r, members[WHY]);
    if (members[INSTRUCTION]->kind != JSON_NULL)
        fault->instruction = reader_instruction(r, members[INSTRUCTION]);
    if (members[CURE]->kind != JSON_NULL)
        fault->cure = read_cure(r, members[CURE]);
    fault->subject.specialization = read_constants(r, members[CONSTANTS]);
    fault->subject.first_input = read_input(r, members[INPUT]);
}

static bool has_entry_point(const struct subject *subject)
{
    struct ir_raw raw = ir_raw_start(subject->code.words, subject->code.size);

    for (struct ir_raw_entry entry; ir_raw_next_entry(&raw, &entry);) {
        if (entry.stage == subject->stage && !strcmp(entry.name, subject->entry_point))
            return true;
    }
    return false;
}

/* Why it cannot be audited, or NULL. */
static const char *load_module(struct arena *arena, const char *folder, struct stored_fault *fault)
{
    const struct auditor auditor = {.tools = cli_spirv_tools()};
    struct subject *subject = &fault->subject;
    struct finding finding;
    struct os_file file;
    os_error error = os_read_regular_file(arena, cli_path(arena, folder, "%s", fault->module),
                                          CODE_FILE_LIMIT, &file);

    if (error)
        return cli_format(arena, "cannot read %s: %s", fault->module, code_file_error_text(error));
    subject->code = (struct code){(const uint32_t *)file.bytes, file.size};
    if (auditor.tools && !audit_validate(&auditor, subject->code, arena, &finding))
        return cli_format(arena, "%s: %s", fault->module, finding.why);
    if (!has_entry_point(subject))
        return cli_format(arena, "%s has no %s entry point \"%.80s\"", fault->module,
                          ir_stage_name(subject->stage), subject->entry_point);
    return NULL;
}

bool stored_fault_read(struct job *job, const char *path, struct stored_fault *fault)
{
    struct arena *arena = &job->arena;
    struct reading reading = {{job, .file = path}, .fault = fault};
    struct os_file file;
    os_error error = os_read_regular_file(arena, path, FILE_LIMIT, &file);

    *fault = (struct stored_fault){0};
    if (error) {
        cli_error("cannot read %s: %s", path, os_error_text(error));
        return false;
    }
    reading.root = json_parse(job, file.bytes, file.size, &reading.reader.line);
    if (!reading.root || !job_run(job, read_fault, &reading)) {
        cli_error("%s:%u: %s", path, reading.reader.line, job->failure.message);
        return false;
    }

    const char *why = load_module(arena, cli_checked(path_folder(arena, path)), fault);
    if (why)
        cli_error("%s:%u: %s", path, json_member(reading.root, "module")->line, why);
    return !why;
}
