/* What the layer saw in one run, from the dump's index. */
#include "base/json.h"
#include "base/os.h"
#include "cli/commands/bisect/bisect.h"
#include "cli/common/dump_index.h"
#include "mend/code.h"

#include <inttypes.h>
#include <stdlib.h>

static const char *fact(struct arena *arena, const struct json *entry, const char *object,
                        const char *key)
{
    const char *value = json_string(json_member(entry, object), key);
    return value ? cli_format(arena, "%s", value) : NULL;
}

static const struct run_identity *read_identity(struct arena *arena, const struct json *entry)
{
    struct run_identity *identity = cli_allocate(arena, 1, sizeof *identity);

    identity->driver = fact(arena, entry, "device", "driver");
    identity->driver_version = fact(arena, entry, "device", "driver_version");
    identity->vendor_id = fact(arena, entry, "device", "vendor_id");
    identity->device_id = fact(arena, entry, "device", "device_id");
    identity->os = fact(arena, entry, "device", "os");
    identity->executable = fact(arena, entry, "program", "executable");
    identity->application = fact(arena, entry, "program", "application");
    identity->engine = fact(arena, entry, "program", "engine");
    return identity;
}

static struct sighting read_record(struct arena *arena, struct dump_record record)
{
    struct arena scratch = {0};
    const struct json *entry = json_parse_text(&scratch, record.json);
    struct sighting seen = {record.hash, cli_format(arena, "%016" PRIx64, record.hash)};

    seen.identity = read_identity(arena, entry);
    JSON_FOR_EACH(pass, entry, "passes") {
        int index = pass->text ? candidates_pass_index(pass->text) : -1;
        if (index >= 0)
            pass_set_add(&seen.passes, (unsigned)index);
    }
    arena_free(&scratch);
    return seen;
}

static int by_hash(const void *a, const void *b)
{
    uint64_t first = ((const struct sighting *)a)->hash,
             second = ((const struct sighting *)b)->hash;
    return (first > second) - (first < second);
}

static void merge_repeats(struct sightings *seen)
{
    size_t count = 0;

    qsort(seen->items, seen->count, sizeof *seen->items, by_hash);
    for (size_t i = 0; i < seen->count; i++) {
        if (count && seen->items[count - 1].hash == seen->items[i].hash)
            pass_set_add_all(&seen->items[count - 1].passes, &seen->items[i].passes);
        else
            seen->items[count++] = seen->items[i];
    }
    seen->count = count;
}

struct sightings sightings_of(const struct bisect *bisect, const struct run *run)
{
    struct arena scratch = {0};
    struct dump_index index =
        run ? dump_index_read(&scratch, runs_index_path(bisect, run)) : (struct dump_index){0};
    struct sightings seen = {cli_allocate(bisect->arena, index.count, sizeof *seen.items),
                             index.count};

    for (size_t i = 0; i < index.count; i++)
        seen.items[i] = read_record(bisect->arena, index.records[i]);
    arena_free(&scratch);
    merge_repeats(&seen);
    return seen;
}

const struct sighting *sightings_find(struct sightings sightings, uint64_t hash)
{
    const struct sighting key = {hash};
    return bsearch(&key, sightings.items, sightings.count, sizeof key, by_hash);
}

struct pass_set sightings_passes(struct sightings sightings)
{
    struct pass_set passes = {0};

    for (size_t i = 0; i < sightings.count; i++)
        pass_set_add_all(&passes, &sightings.items[i].passes);
    return passes;
}

struct shader sightings_read(const struct bisect *bisect, const struct sighting *sighting,
                             struct arena *arena)
{
    const char *path = cli_path(arena, bisect->folder, "%s.spv", sighting->hash_text);
    struct os_file file;

    /* Selectors see a shader in WGSL as it was compiled. */
    if (os_path_kind(path) == OS_PATH_MISSING)
        path = cli_path(arena, bisect->folder, "%s.compiled.spv", sighting->hash_text);
    if (os_read_file(arena, path, CODE_FILE_LIMIT, &file))
        return (struct shader){sighting->hash};
    return (struct shader){sighting->hash, (const uint32_t *)file.bytes, file.size};
}
