/* The WebGPU conformance suite's compute shaders, run by the reference alone. It must contradict no
 * case, and decide 99% of them.
 *
 *     reference_cts_execution [PART-OF-A-NAME]
 *
 * A case is decided if the reference has a value for each of its checks: the very bits, or for a
 * float a finite interval. It is contradicted if one of those leaves out all that the case allows.
 */
#include "audit/reference/reference.h"
#include "tests/wgsl/support/execution_case.h"
#include "tests/wgsl/support/suite.h"
#include "wgsl/wgsl.h"

#include <stdio.h>
#include <stdlib.h>

enum { BUFFER_LIMIT = 16 };

struct score {
    unsigned total, decided;
    bool says_why;
};

struct buffer {
    uint32_t group, binding;
    struct os_file input;
    uint32_t offset, size; /* that are bound */
    ir_id variable;        /* 0 if the shader does not use it */

    const struct cell **cells; /* by byte, after the run */
};

struct trial {
    struct arena arena;
    const cJSON *test;
    const struct executable *exe;
    struct buffer buffers[BUFFER_LIMIT];
    uint32_t buffer_count;
    const char *undecided, *contradicted;
};

static void read_buffers(struct trial *trial)
{
    const cJSON *item;

    cJSON_ArrayForEach(item, cJSON_GetObjectItem(trial->test, "buffers")) {
        struct buffer *buffer = &trial->buffers[trial->buffer_count++ % BUFFER_LIMIT];
        const cJSON *range = cJSON_GetObjectItem(item, "range");

        *buffer = (struct buffer){number_at(item, "group"), number_at(item, "binding"),
                                  decode_base64(&trial->arena, string_at(item, "input"))};
        buffer->offset = range ? (uint32_t)item_of(range, 0) : 0;
        buffer->size = range ? (uint32_t)item_of(range, 1) : (uint32_t)buffer->input.size;
    }
}

static struct buffer *buffer_at(struct trial *trial, uint32_t group, uint32_t binding)
{
    for (uint32_t i = 0; i < trial->buffer_count; i++) {
        if (trial->buffers[i].group == group && trial->buffers[i].binding == binding)
            return &trial->buffers[i];
    }
    test_fail("%s lacks a buffer", string_at(trial->test, "name"));
}

static struct buffer *buffer_of(struct trial *trial, const struct region *region)
{
    for (uint32_t i = 0; i < trial->buffer_count; i++) {
        if (trial->buffers[i].variable == region->resource->variable)
            return &trial->buffers[i];
    }
    test_fail("%s uses what is no buffer", string_at(trial->test, "name"));
}

static void compile(struct job *job, void *data)
{
    struct trial *trial = data;
    const char *text = string_at(trial->test, "source");
    const cJSON *constants = cJSON_GetObjectItem(trial->test, "constants"), *constant;
    struct wgsl_override_value *values =
        JOB_NEW_ARRAY(job, struct wgsl_override_value, (size_t)cJSON_GetArraySize(constants) + 1);
    struct wgsl_pipeline pipeline = {string_at(trial->test, "entry"), values};
    struct wgsl_source source = {"case.wgsl", text, strlen(text)};
    struct wgsl_diagnostics diagnostics = {0};

    cJSON_ArrayForEach(constant, constants)
        values[pipeline.value_count++] =
            (struct wgsl_override_value){constant->string, .number = constant->valuedouble};

    struct ir_module *module =
        wgsl_lower(wgsl_check_pipeline(job, &source, &pipeline, &ir_offline_target, &diagnostics),
                   &ir_offline_target, &(struct wgsl_options){0})
            .module;
    struct ir_words words = ir_emit(module);

    module = ir_lift(job, words.words, words.count * sizeof *words.words);
    trial->exe = executable_load(module, ir_entry_after(module, &module->markers[IR_ENTRY_POINTS]),
                                 (struct specialization){0});
    VECTOR_FOR_EACH(const struct resource, resource, &trial->exe->resources) {
        struct ir_binding binding;

        if (ir_binding_of(module, resource->variable, &binding))
            buffer_at(trial, binding.set, binding.binding)->variable = resource->variable;
    }
}

static void describe(void *data, struct region *region)
{
    region->size = buffer_of(data, region)->size;
}

static void fill(void *data, const struct region *region, struct cell *cell)
{
    const struct buffer *buffer = buffer_of(data, region);

    memcpy(&cell->initial, buffer->input.bytes + buffer->offset + cell->offset, cell->size);
}

static void index_cells(struct trial *trial, const struct run *run)
{
    for (uint32_t i = 0; i < trial->buffer_count; i++) {
        size_t size = (trial->buffers[i].input.size + 1) * sizeof(struct cell *);
        void *cells = arena_allocate(&trial->arena, size);

        if (!cells)
            test_fail("out of memory");
        trial->buffers[i].cells = memset(cells, 0, size);
    }
    for (uint32_t i = 0; i < run->cells.count; i++) {
        const struct cell *cell = run->cells.items[i];
        struct buffer *buffer = buffer_of(trial, &run->regions[cell->region]);

        for (uint32_t k = 0; k < cell->size; k++)
            buffer->cells[buffer->offset + cell->offset + k] = cell;
    }
}

static struct scalar value_at(const struct buffer *buffer, uint32_t offset, uint32_t size)
{
    const struct cell *cell = buffer->cells[offset];

    if (cell && cell->size == size)
        return cell->value;
    if (cell && cell->size > size)
        return scalar_field(&cell->value, cell->size * 8u,
                            (offset - buffer->offset - cell->offset) * 8, size * 8);
    if (size == 1)
        return scalar_exact((uint8_t)buffer->input.bytes[offset], 8);

    struct scalar low = value_at(buffer, offset, size / 2);
    struct scalar high = value_at(buffer, offset + size / 2, size / 2);
    return scalar_concatenate(&low, size * 4, &high, size * 4);
}

static void leave_undecided(struct trial *trial, const struct scalar *value, uint32_t offset)
{
    const struct ir_inst *inst = trial->exe->steps.items[value->origin].inst;

    trial->undecided = test_format(&trial->arena, "byte %u is unknown, from %s", offset,
                                   inst ? ir_op_name(inst->op) : "nowhere");
}

static void check_bytes(struct trial *trial, const struct buffer *buffer, const cJSON *check)
{
    struct os_file expected = decode_base64(&trial->arena, string_at(check, "equals"));

    for (uint32_t i = 0, offset = number_at(check, "offset"); i < expected.size; i++, offset++) {
        const struct cell *cell = buffer->cells[offset];
        struct scalar byte = value_at(buffer, offset, 1);

        if (byte.cause || (byte.bits.unknown && cell->value.kind != SCALAR_INTERVAL))
            leave_undecided(trial, &cell->value, offset);
        else if (((uint8_t)expected.bytes[i] ^ byte.bits.value) & ~byte.bits.unknown)
            trial->contradicted =
                test_format(&trial->arena, "byte %u is %u, not %u", offset,
                            (unsigned)byte.bits.value, (uint8_t)expected.bytes[i]);
    }
}

static void check_number(struct trial *trial, const struct buffer *buffer, const cJSON *check)
{
    const char *type = string_at(check, "type");
    unsigned width = (unsigned)strtoul(type + 1, NULL, 10);
    uint32_t offset = number_at(check, "offset");
    struct scalar value = value_at(buffer, offset, width / 8);
    struct bits bits = scalar_bits(&value, width);
    struct real range = type[0] == 'f' ? real_of_scalar(&value, width)
                        : bits.unknown ? REAL_UNKNOWN
                                       : real_exact(read_number((const char *)&bits.value, type));
    const cJSON *interval;

    if (value.cause || !real_is_known(range)) {
        leave_undecided(trial, &value, offset);
        return;
    }
    cJSON_ArrayForEach(interval, cJSON_GetObjectItem(check, "any_of")) {
        if (item_of(interval, 0) <= range.high && range.low <= item_of(interval, 1))
            return;
    }
    trial->contradicted = test_format(&trial->arena, "the %s at byte %u is in [%.17g, %.17g]", type,
                                      offset, range.low, range.high);
}

static void run_and_check(struct trial *trial)
{
    struct reference_input input = {.subgroup_size = 8,
                                    .has_linear_subgroups = true,
                                    .step_limit = 1 << 26,
                                    .first_own_id = UINT32_MAX,
                                    .describe = describe,
                                    .fill = fill,
                                    .data = trial};
    struct job job = {0};
    const cJSON *check;

    for (int i = 0; i < 3; i++)
        input.groups[i] = (uint32_t)item_of(cJSON_GetObjectItem(trial->test, "workgroups"), i);

    const struct run *run = reference_run(&job, trial->exe, &input);
    if (run->status != RUN_COMPLETE) {
        trial->undecided = run->obstacle.what;
    } else {
        index_cells(trial, run);
        cJSON_ArrayForEach(check, cJSON_GetObjectItem(trial->test, "checks")) {
            (strcmp(string_at(check, "type"), "bytes") ? check_number : check_bytes)(
                trial, buffer_at(trial, number_at(check, "group"), number_at(check, "binding")),
                check);
        }
    }
    job_free(&job);
}

static void run_case(struct suite *suite, const cJSON *test, void *data)
{
    struct score *score = data;
    struct trial trial = {.test = test};
    struct job job = {0};

    read_buffers(&trial);
    if (job_run(&job, compile, &trial))
        run_and_check(&trial);
    else
        trial.undecided = job.failure.message;
    suite_record(suite, string_at(test, "name"), trial.contradicted);
    if (trial.undecided && score->says_why)
        printf("undecided %s\n    %s\n", string_at(test, "name"), trial.undecided);
    score->total++;
    score->decided += !trial.undecided;
    job_free(&job);
    arena_free(&trial.arena);
}

int main(int argc, char **argv)
{
    struct suite *suite = suite_open("cts-execution");
    struct score score = {.says_why = argc > 1};

    suite_for_each_case(suite, argc > 1 ? argv[1] : NULL, run_case, &score);

    int status = suite_close(suite, false);
    printf("decided %u of %u\n", score.decided, score.total);
    return status || (argc == 1 && score.decided * 100 < score.total * 99);
}
