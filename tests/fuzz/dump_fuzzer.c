/* Any bytes as a dump's index.jsonl and, after a divider, as its specializations.jsonl. */
#include "cli/commands/show/table.h"
#include "cli/common/dump_index.h"
#include "cli/common/dump_specializations.h"
#include "logging/specializations.h"
#include "tests/fuzz/text_input.h"

static void read_index(struct arena *arena, struct os_file file)
{
    static const char path[] = "index.jsonl";
    static const uint32_t word;
    uint64_t hash;

    fuzz_write_file(path, file.bytes, file.size);
    struct dump_index index = dump_index_read(arena, path);
    for (size_t i = 0; i < index.count; i++) {
        const struct json *record = json_parse_text(arena, index.records[i].json);

        fuzz_expect(record, "a record parses");
        dump_record_has_made(record, (struct code){&word, sizeof word});
        dump_hash_in_name(json_string(record, "hash"), &hash);
    }
    cli_divert_errors(silent_log.listener);
    show_table(arena, ".");
}

static void read_specializations(struct arena *arena, struct os_file file)
{
    fuzz_write_file(SPECIALIZATIONS_FILE, file.bytes, file.size);
    struct dump_specializations all = dump_specializations_read(arena, ".", &silent_log);

    for (size_t i = 0; i < all.count; i++) {
        const struct dump_specialization *set = &all.sets[i];
        struct dump_specializations found =
            dump_specializations_find(all, set->hash, set->entry_point, set->stage);

        fuzz_expect(found.count && found.sets <= set && set < found.sets + found.count,
                    "a set is found by its entry point");
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena arena = {0};
    struct input input = {data, size};

    read_index(&arena, input_next_part(&arena, &input));
    read_specializations(&arena, input_next_part(&arena, &input));
    arena_free(&arena);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    return mutate_json(data, size, room, seed);
}
