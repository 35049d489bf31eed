/* Any text as settings: line i is the value of setting i. */
#include "base/text.h"
#include "tests/fuzz/fuzzer.h"
#include "tests/fuzz/planning.h"

static void set_lines(struct settings *settings, char *line)
{
    for (unsigned id = 0; line; id = (id + 1) % SETTING_COUNT) {
        char *end = strchr(line, '\n');
        struct failure why;

        if (end)
            *end++ = '\0';
        if (*line)
            settings_set(settings, id, setting_table[id].argument ? line : NULL, &why);
        line = end;
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static struct database database;
    struct arena arena = {0};
    struct text text = {.arena = &arena};
    struct settings settings;

    if (!database.rules.count)
        database_add_built_in(&database);
    text_append(&text, (const char *)data, size);
    settings_init(&settings);
    set_lines(&settings, text.bytes);

    /* Nothing may be read or written where the fuzzer pleases. */
    settings.log.level = LOG_OFF;
    settings.values[SETTING_REPLACE] = NULL;
    try_planning(&database, &settings);
    settings_free(&settings);
    arena_free(&arena);
    return 0;
}
