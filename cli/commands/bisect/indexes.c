/* The dump's index, which is put aside after each run. */
#include "cli/commands/bisect/bisect.h"
#include "cli/common/files.h"

static const char *fresh_path(const struct bisect *bisect, struct arena *arena)
{
    return cli_path(arena, bisect->folder, "index.jsonl");
}

const char *indexes_path(const struct bisect *bisect, const struct run *run)
{
    return cli_path(bisect->arena, bisect->folder, "run-%u.jsonl", run->number);
}

struct fresh_index indexes_read_fresh(const struct bisect *bisect, const char *state,
                                      struct arena *arena)
{
    struct dump_index all = dump_index_read(arena, fresh_path(bisect, arena));

    if (!state)
        return (struct fresh_index){all};
    const char *step = cli_hash(arena, hash_bytes(state, strlen(state)));
    struct fresh_index fresh = {{all.records}};

    for (size_t i = 0; i < all.count; i++) {
        struct arena scratch = {0};
        const struct json *line = json_parse_text(&scratch, all.records[i].json);
        /* The first release's layer names no rule. */
        const char *rule = json_string(line, "dump_rule");
        bool is_of_step = !rule || !strcmp(rule, step);

        if (is_of_step && json_member(line, "awaits_launch"))
            fresh.awaits_launch = true;
        else if (is_of_step)
            fresh.index.records[fresh.index.count++] = all.records[i];
        arena_free(&scratch);
    }
    return fresh;
}

size_t indexes_count_fresh(const struct bisect *bisect, const char *state)
{
    struct arena scratch = {0};
    size_t count = indexes_read_fresh(bisect, state, &scratch).index.count;

    arena_free(&scratch);
    return count;
}

bool indexes_keep(const struct bisect *bisect, const char *state, const struct run *run)
{
    struct arena scratch = {0};
    struct dump_index index = indexes_read_fresh(bisect, state, &scratch).index;
    struct text lines = {.arena = &scratch};

    for (size_t i = 0; i < index.count; i++)
        text_format(&lines, "%s\n", index.records[i].json);
    bool is_kept = !index.count || cli_write_text(indexes_path(bisect, run), cli_string(&lines));
    if (is_kept)
        os_remove(fresh_path(bisect, &scratch));
    arena_free(&scratch);
    return is_kept;
}
