/* From the JSON of a `match` to its conditions. */
#include "base/names.h"
#include "base/parse.h"
#include "base/path.h"
#include "base/text.h"
#include "config/rules/match.h"
#include "config/rules/reader.h"

const char *const match_key_names[MATCH_KEY_COUNT] = {
    [MATCH_VENDOR] = "vendor",
    [MATCH_DRIVER] = "driver",
    [MATCH_DEVICE_ID] = "device_id",
    [MATCH_DEVICE_NAME] = "device_name",
    [MATCH_DRIVER_INFO] = "driver_info",
    [MATCH_OS] = "os",
    [MATCH_MISSING_FEATURES] = "missing_features",
    [MATCH_LIMITS] = "limits",
    [MATCH_DRIVER_VERSION] = "driver_version",
    [MATCH_EXECUTABLE] = "executable",
    [MATCH_APPLICATION] = "application",
    [MATCH_APPLICATION_VERSION] = "application_version",
    [MATCH_ENGINE] = "engine",
    [MATCH_ENGINE_VERSION] = "engine_version",
    [MATCH_STEAM_APP_ID] = "steam_app_id",
    [MATCH_PROCESS_BITS] = "process_bits",
    [MATCH_SHADER] = "shader",
    [MATCH_STAGE] = "stage",
    [MATCH_CAPABILITY] = "capability",
    [MATCH_INSTRUCTION] = "instruction",
    [MATCH_WORKGROUP_SIZE] = "workgroup_size",
    [MATCH_SOURCE] = "source",
    [MATCH_FOSSILIZE_HASH] = "fossilize_hash",
    [MATCH_EXCEPT] = "except",
};

/* --- Single values --- */

static uint64_t read_number(struct reader *r, const struct json *value)
{
    uint32_t number;

    if (!parse_number(reader_word(r, value), &number))
        reader_fail(r, value, "\"%.80s\" is no whole number of 32 bits, such as 4098 or \"0x1002\"",
                    value->text);
    return number;
}

static uint64_t read_hash(struct reader *r, const struct json *value)
{
    return reader_hash(r, value, reader_string(r, value));
}

static struct version read_version(struct reader *r, const struct json *value)
{
    if (value->kind == JSON_NUMBER)
        reader_fail(r, value, "the version %.40s is unquoted; write it as a string, \"%.40s\"",
                    value->text, value->text);
    return version_require(r->job, reader_string(r, value));
}

static unsigned read_name(struct reader *r, const struct json *value, struct names names)
{
    const char *name = reader_string(r, value);
    return names_require(r->job, names, r->key, name);
}

/* The number that a name stands for, under a key that takes names. */
static uint64_t read_named(struct reader *r, enum match_key key, const struct json *value)
{
    static const char *const widths[] = {"32", "64"};

    switch (key) {
    case MATCH_VENDOR:
        return driver_require_vendor(r->job, reader_word(r, value));
    case MATCH_DRIVER:
        return driver_require_id(r->job, reader_word(r, value));
    case MATCH_OS:
        return read_name(r, value, NAMES(platform_names));
    case MATCH_MISSING_FEATURES:
        return vulkan_feature_require(r->job, reader_string(r, value));
    case MATCH_PROCESS_BITS:
        return 32u << names_require(r->job, NAMES(widths), "width", reader_word(r, value));
    case MATCH_STAGE:
        return UINT64_C(1) << read_name(r, value, NAMES(ir_stage_names));
    case MATCH_CAPABILITY:
        return reader_capability(r, value);
    case MATCH_INSTRUCTION:
        return reader_instruction(r, value);
    default:
        return read_number(r, value);
    }
}

/* --- Ranges --- */

enum { FROM, BELOW, END_COUNT };

static const char *text_of_range(struct reader *r, const struct json *const *ends)
{
    if (ends[FROM] && ends[BELOW])
        return job_format(r->job, "from %s and below %s", ends[FROM]->text, ends[BELOW]->text);
    return ends[FROM] ? job_format(r->job, "from %s", ends[FROM]->text)
                      : job_format(r->job, "below %s", ends[BELOW]->text);
}

static void read_ends(struct reader *r, const struct json *range, const struct json **ends)
{
    static const char *const keys[END_COUNT] = {"from", "below"};

    reader_members(r, range, NAMES(keys), ends);
    if (!ends[FROM] && !ends[BELOW])
        reader_fail(r, range, "a range needs \"from\", \"below\" or both");
}

static _Noreturn void fail_empty_range(struct reader *r, const struct json *range, const char *text)
{
    reader_fail(r, range, "nothing is %.160s", text);
}

static struct alternative read_numbers(struct reader *r, const struct json *value,
                                       uint64_t (*read)(struct reader *, const struct json *))
{
    const struct json *ends[END_COUNT];

    if (value->kind != JSON_OBJECT) {
        uint64_t number = read(r, value);
        return (struct alternative){reader_word(r, value), .first = number, .last = number};
    }
    read_ends(r, value, ends);
    struct alternative range = {.first = ends[FROM] ? read(r, ends[FROM]) : 0};
    uint64_t below = ends[BELOW] ? read(r, ends[BELOW]) : 0;

    range.last = below - 1;
    range.text = text_of_range(r, ends);
    if (ends[BELOW] && below <= range.first)
        fail_empty_range(r, value, range.text);
    return range;
}

static struct alternative read_versions(struct reader *r, const struct json *value)
{
    struct alternative range = {.from = {{0}}, .below = {{0}}};
    const struct json *ends[END_COUNT];

    /* "25.2" is every 25.2.x. */
    if (value->kind != JSON_OBJECT) {
        range.from = range.below = read_version(r, value);
        range.below.fields[range.below.count - 1]++;
        range.text = reader_string(r, value);
        return range;
    }
    read_ends(r, value, ends);
    if (ends[FROM])
        range.from = read_version(r, ends[FROM]);
    if (ends[BELOW])
        range.below = read_version(r, ends[BELOW]);
    range.text = text_of_range(r, ends);
    if (ends[BELOW] && version_compare(&range.below, &range.from) <= 0)
        fail_empty_range(r, value, range.text);
    return range;
}

/* "0x19??" is every id from 0x1900 to 0x19FF. */
static struct alternative read_masked_number(struct reader *r, const struct json *value)
{
    struct alternative masked = {.text = reader_string(r, value)};
    char *digits = reader_string(r, value);
    uint32_t number;

    for (char *digit = digits; *digit; digit++) {
        masked.ignored = masked.ignored << 4 | (*digit == '?' ? 0xF : 0);
        *digit = *digit == '?' ? '0' : *digit;
    }
    if (!text_after(masked.text, "0x") || !parse_number(digits, &number))
        reader_fail(r, value, "\"%.80s\" is no masked id, such as \"0x19??\"", masked.text);
    masked.first = masked.last = number;
    return masked;
}

/* "8x8" is 8 by 8 by 1. A number, even "0x40", counts invocations. */
static struct alternative read_workgroup_size(struct reader *r, const struct json *value)
{
    if (value->kind != JSON_STRING || !strpbrk(value->text, "xX") ||
        text_after(value->text, "0x")) {
        struct alternative counts = read_numbers(r, value, read_number);

        if (!counts.last)
            reader_fail(r, value, "a workgroup has at least one invocation");
        return counts;
    }

    struct alternative shape = {reader_string(r, value), .workgroup = {{1, 1, 1}}};
    char *rest = reader_string(r, value);

    for (unsigned axis = 0; rest; axis++) {
        char *extent = rest;

        if ((rest = strpbrk(rest, "xX")))
            *rest++ = '\0';
        if (axis == 3 || !parse_number(extent, &shape.workgroup.size[axis]) ||
            !shape.workgroup.size[axis])
            reader_fail(r, value, "\"%.80s\" is no workgroup size, such as \"8x8x1\"", shape.text);
    }
    return shape;
}

/* Nobody lists a number twice or 1 last, unless they mean three dimensions. */
static void check_workgroup_list(struct reader *r, const struct json *list,
                                 const struct condition *sizes)
{
    const struct alternative *a = sizes->alternatives;

    if (sizes->count == 3 && a[0].first && a[1].first && a[2].first &&
        (a[0].first == a[1].first || a[1].first == a[2].first || a[2].last == 1))
        reader_fail(r, list,
                    "a list means any of its items; write three dimensions as \"%.9sx%.9sx%.9s\"",
                    a[0].text, a[1].text, a[2].text);
}

/* --- Conditions --- */

static struct alternative read_glob(struct reader *r, enum match_key key, const struct json *value)
{
    const char *glob = reader_string(r, value);

    if (key == MATCH_EXECUTABLE && path_windows_base_name(glob) != glob)
        reader_fail(r, value, "\"executable\" takes a file's name without its folder: \"%.80s\"",
                    path_windows_base_name(glob));
    return (struct alternative){.text = glob};
}

static struct alternative read_alternative(struct reader *r, enum match_key key,
                                           const struct json *value)
{
    if (match_key_takes_versions(key))
        return read_versions(r, value);
    switch (key) {
    case MATCH_DEVICE_NAME:
    case MATCH_DRIVER_INFO:
    case MATCH_EXECUTABLE:
    case MATCH_APPLICATION:
    case MATCH_ENGINE:
    case MATCH_SOURCE:
        return read_glob(r, key, value);
    case MATCH_DEVICE_ID:
        if (value->kind == JSON_STRING && strchr(value->text, '?'))
            return read_masked_number(r, value);
        return read_numbers(r, value, read_number);
    case MATCH_LIMITS:
        return read_numbers(r, value, read_number);
    case MATCH_WORKGROUP_SIZE:
        return read_workgroup_size(r, value);
    case MATCH_SHADER:
    case MATCH_FOSSILIZE_HASH:
        return read_numbers(r, value, read_hash);
    default: {
        uint64_t number = read_named(r, key, value);
        return (struct alternative){reader_word(r, value), .first = number, .last = number};
    }
    }
}

static struct condition read_condition(struct reader *r, enum match_key key,
                                       const struct json *member)
{
    uint32_t count = reader_count(r, member);
    struct condition condition = {key,
                                  .alternatives = JOB_NEW_ARRAY(r->job, struct alternative, count)};

    if (!count)
        reader_fail(r, member, "\"%s\" has an empty list, which nothing matches", member->key);
    READER_FOR_EACH(r, item, member) {
        r->key = member->key;
        condition.alternatives[condition.count++] = read_alternative(r, key, item);
    }
    if (key == MATCH_WORKGROUP_SIZE)
        check_workgroup_list(r, member, &condition);
    return condition;
}

/* Returns how many conditions it has written. */
static uint32_t read_limits(struct reader *r, const struct json *object,
                            struct condition *conditions)
{
    const struct json *members[DEVICE_LIMIT_COUNT];
    uint32_t count = 0;

    reader_members(r, object, NAMES(device_limit_names), members);
    for (unsigned limit = 0; limit < DEVICE_LIMIT_COUNT; limit++) {
        if (members[limit]) {
            conditions[count] = read_condition(r, MATCH_LIMITS, members[limit]);
            conditions[count++].limit = limit;
        }
    }
    if (!count)
        reader_fail(r, object, "\"limits\" names no limit");
    return count;
}

/* Returns the member `except`, or NULL. */
static const struct json *read_conditions(struct reader *r, const struct json *object,
                                          struct match *match)
{
    struct condition conditions[MATCH_KEY_COUNT + DEVICE_LIMIT_COUNT];
    const struct json *members[MATCH_KEY_COUNT];

    reader_members(r, object, NAMES(match_key_names), members);
    for (unsigned key = 0; key < MATCH_EXCEPT; key++) {
        if (!members[key])
            continue;
        if (key == MATCH_LIMITS)
            match->count += read_limits(r, members[key], conditions + match->count);
        else
            conditions[match->count++] = read_condition(r, key, members[key]);
        match->selector_count += key >= MATCH_FIRST_SELECTOR;
    }
    match->conditions = job_copy(r->job, conditions, match->count, sizeof *conditions);
    return members[MATCH_EXCEPT];
}

const struct match *reader_match(struct reader *r, const struct json *object)
{
    static const struct condition none[1];
    static const struct match everything = {.conditions = none};

    if (!object)
        return &everything;
    struct match *match = JOB_NEW(r->job, struct match);
    const struct json *except = read_conditions(r, object, match);
    struct match *exceptions = JOB_NEW_ARRAY(r->job, struct match, reader_count(r, except));

    READER_FOR_EACH(r, item, except) {
        struct match *exception = &exceptions[match->exception_count++];

        if (read_conditions(r, item, exception))
            reader_fail(r, item, "an \"except\" cannot have an \"except\" of its own");
        if (!exception->count)
            reader_fail(r, item, "an empty \"except\" would leave nothing to match");
    }
    match->exceptions = exceptions;
    return match;
}
