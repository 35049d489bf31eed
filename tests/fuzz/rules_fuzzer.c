/* Any bytes as a rule file or a pyroveil.json. A second part is the name of a file in the folder
 * "cache", for Pyroveil's `roundtripCache`. */
#include "tests/fuzz/planning.h"
#include "tests/fuzz/text_input.h"
#include "tests/support/support.h"

static void read_and_plan(struct os_file file)
{
    static const char path[] = "fuzzed.json";
    struct database database = {0};
    struct settings settings;

    fuzz_write_file(path, file.bytes, file.size);
    settings_init(&settings);
    settings.log = silent_log;
    if (database_add_path(&database, path))
        try_planning(&database, &settings);
    database_free(&database);
    settings_free(&settings);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena arena = {0};
    struct input input = {data, size};
    struct os_file file = input_next_part(&arena, &input);
    const char *name = input_next_part(&arena, &input).bytes;
    const char *path = test_format(&arena, "cache/%.*s", (int)strcspn(name, "/\n"), name);
    bool has_cached = *name && !os_make_folder("cache") && !os_write_file(path, "", 0);

    if (!input_has_outside_path(file))
        read_and_plan(file);
    if (has_cached)
        os_remove(path);
    arena_free(&arena);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    return mutate_json(data, size, room, seed);
}
