/* What the layer saw in one run, from the dump's index. */
#include "base/json.h"
#include "base/os.h"
#include "cli/commands/bisect/bisect.h"
#include "cli/common/run_identity.h"
#include "config/identity/description.h"
#include "mend/code.h"

#include <stdlib.h>

static const char *fact(struct arena *arena, const struct json *entry, const char *object,
                        const char *key)
{
    const char *value = json_string(json_member(entry, object), key);
    return value ? cli_format(arena, "%s", value) : NULL;
}

static bool is_same(const char *a, const char *b)
{
    return a && b ? !strcmp(a, b) : a == b;
}

static const struct run_identity *read_identity(struct arena *arena, const struct json *entry,
                                                const struct run_identity *previous)
{
    struct program program = run_identity_program(entry);
    const struct json *device = json_member(entry, "device");

    if (previous && !memcmp(&previous->program, &program, sizeof program) &&
        is_same(previous->device_name, json_string(device, "name")) &&
        is_same(previous->driver, json_string(device, "driver")))
        return previous;

    struct run_identity *identity = cli_allocate(arena, 1, sizeof *identity);
    identity->driver = fact(arena, entry, "device", "driver");
    identity->driver_version = fact(arena, entry, "device", "driver_version");
    identity->vendor_id = fact(arena, entry, "device", "vendor_id");
    identity->device_id = fact(arena, entry, "device", "device_id");
    identity->device_name = fact(arena, entry, "device", "name");
    identity->driver_info = fact(arena, entry, "device", "driver_info");
    identity->os = fact(arena, entry, "device", "os");
    identity->executable = fact(arena, entry, "program", "executable");
    identity->application = fact(arena, entry, "program", "application");
    identity->program = program;
    return identity;
}

struct plan *run_identity_plan(const struct bisect *bisect, const struct run_identity *identity,
                               const struct database *database, struct settings *settings)
{
    const char *const facts[][2] = {
        {"driver", identity->driver},
        {"vendor", identity->vendor_id},
        {"os", identity->os},
        {"device_id", identity->device_id},
        {"version", identity->driver_version},
    };
    const char *skips = bisect->call->settings->values[SETTING_SKIP];
    struct text description = {.arena = bisect->arena};
    struct device device;
    struct failure why;

    for (size_t i = 0; i < COUNT_OF(facts); i++) {
        if (facts[i][1] && strcmp(facts[i][1], "unknown") != 0)
            text_format(&description, "%s=%s,", facts[i][0], facts[i][1]);
    }
    device_init_offline(&device);
    device_spoof(&device, cli_string(&description), &why);
    /* These may hold commas. */
    description_copy(device.name, sizeof device.name, identity->device_name);
    description_copy(device.driver_info, sizeof device.driver_info, identity->driver_info);

    *settings = *bisect->call->settings;
    settings->log.level = LOG_OFF;
    settings->values[SETTING_SKIP] =
        cli_format(bisect->arena, BISECT_TRIAL_ID ",%s", skips ? skips : "");
    return plan_make(database, settings, identity->vendor_id ? &device : NULL, &identity->program);
}

static struct dumped_shader read_record(struct arena *arena, struct dump_record record,
                                        const struct run_identity *previous)
{
    struct arena scratch = {0};
    const struct json *entry = json_parse_text(&scratch, record.json);
    struct dumped_shader seen = {record.hash, cli_hash(arena, record.hash)};

    seen.identity = read_identity(arena, entry, previous);
    JSON_FOR_EACH(pass, entry, "passes") {
        int index = pass->text ? cli_find_pass(pass->text) : -1;
        if (index >= 0)
            pass_set_add(&seen.passes, (unsigned)index);
    }
    arena_free(&scratch);
    return seen;
}

static int by_hash(const void *a, const void *b)
{
    uint64_t first = ((const struct dumped_shader *)a)->hash,
             second = ((const struct dumped_shader *)b)->hash;
    return (first > second) - (first < second);
}

static void merge_repeats(struct dumped_shaders *seen)
{
    size_t count = 0;

    qsort(seen->items, seen->count, sizeof *seen->items, by_hash);
    for (size_t i = 0; i < seen->count; i++) {
        struct dumped_shader *kept = count ? &seen->items[count - 1] : NULL;

        if (!kept || kept->hash != seen->items[i].hash) {
            seen->items[count++] = seen->items[i];
            continue;
        }
        pass_set_add_all(&kept->passes, &seen->items[i].passes);
        if (seen->items[i].position < kept->position)
            kept->position = seen->items[i].position;
    }
    seen->count = count;
}

struct dumped_shaders dumped_shaders_of(const struct bisect *bisect, const struct run *run)
{
    struct arena scratch = {0};
    struct dump_index index =
        run ? dump_index_read(&scratch, indexes_path(bisect, run)) : (struct dump_index){0};
    struct dumped_shaders seen = {cli_allocate(bisect->arena, index.count, sizeof *seen.items),
                                  index.count};

    for (size_t i = 0; i < index.count; i++) {
        seen.items[i] =
            read_record(bisect->arena, index.records[i], i ? seen.items[i - 1].identity : NULL);
        seen.items[i].position = i;
    }
    arena_free(&scratch);
    merge_repeats(&seen);
    return seen;
}

struct dumped_shaders dumped_shaders_of_all_runs(const struct bisect *bisect)
{
    struct dumped_shaders all = {0};

    for (const struct run *run = bisect->runs; run && run->trial; run = run->next) {
        struct dumped_shaders more = dumped_shaders_of(bisect, run);
        struct dumped_shader *items =
            cli_allocate(bisect->arena, all.count + more.count, sizeof *items);

        for (size_t i = 0; i < all.count + more.count; i++)
            items[i] = i < all.count ? all.items[i] : more.items[i - all.count];
        all = (struct dumped_shaders){items, all.count + more.count};
        merge_repeats(&all);
    }
    return all;
}

const struct dumped_shader *dumped_shaders_find(struct dumped_shaders dumped_shaders, uint64_t hash)
{
    const struct dumped_shader key = {hash};
    return bsearch(&key, dumped_shaders.items, dumped_shaders.count, sizeof key, by_hash);
}

struct pass_set dumped_shaders_passes(struct dumped_shaders dumped_shaders)
{
    struct pass_set passes = {0};

    for (size_t i = 0; i < dumped_shaders.count; i++)
        pass_set_add_all(&passes, &dumped_shaders.items[i].passes);
    return passes;
}

struct shader dumped_shaders_read(const struct bisect *bisect, const struct dumped_shader *shader,
                                  struct arena *arena)
{
    const char *path = cli_path(arena, bisect->folder, "%s.spv", shader->hash_text);
    struct os_file file;

    /* Selectors see a shader in WGSL as it was compiled. */
    if (os_path_kind(path) == OS_PATH_MISSING)
        path = cli_path(arena, bisect->folder, "%s.compiled.spv", shader->hash_text);
    if (os_read_regular_file(arena, path, CODE_FILE_LIMIT, &file))
        return (struct shader){shader->hash};
    return (struct shader){shader->hash, (const uint32_t *)file.bytes, file.size};
}
