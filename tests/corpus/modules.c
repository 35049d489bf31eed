#include "tests/corpus/modules.h"

#include "base/hash.h"
#include "tests/audit/generate/programs.h"
#include "tests/support/judge.h"
#include "tests/support/support.h"

#include <inttypes.h>
#include <stdio.h>

enum { GENERATED_COUNT = 400 };

static struct code read_code(struct arena *arena, const char *path)
{
    struct os_file file = test_read_file(arena, path);
    return (struct code){(const uint32_t *)file.bytes, file.size};
}

static struct code assemble_once(struct arena *arena, const char *cache, const char *path,
                                 const char *environment)
{
    struct os_file text = test_read_file(arena, path);
    const char *cached = test_format(arena, "%s/%016" PRIx64 "-%s.spv", cache,
                                     hash_bytes(text.bytes, text.size), environment);
    struct code code;

    if (os_path_kind(cached) == OS_PATH_FILE)
        return read_code(arena, cached);
    const char *complaint = judge_assemble(arena, environment, text.bytes, &code);
    if (complaint)
        test_fail("%s: %s", path, complaint);
    if (os_write_file(cached, code.words, code.size))
        test_fail("cannot write %s", cached);
    return code;
}

/* Ends the text at the next `separator`, and returns what follows that. */
static char *cut(char *text, char separator)
{
    char *end = strchr(text, separator);

    if (!end)
        test_fail("the corpus's index is cut short");
    *end = '\0';
    return end + 1;
}

static void generate_programs(struct corpus *corpus)
{
    printf("skipped: spirv is not in SHADERMEND_TEST_CORPUS; generated programs stand in for it\n");
    for (; corpus->count < GENERATED_COUNT; corpus->count++) {
        struct code code = programs_of_seed(&corpus->arena, corpus->count).code;

        corpus->entries[corpus->count] =
            (struct entry){test_format(&corpus->arena, "seed %u", corpus->count),
                           programs_environment(code), "", code};
    }
}

static void read_modules(struct corpus *corpus, const char *folder, const char *cache)
{
    struct arena *arena = &corpus->arena;
    char *index = test_read_file(arena, test_format(arena, "%s/index.tsv", folder)).bytes;

    if (os_make_folder(cache))
        test_fail("cannot make %s", cache);
    for (char *row = cut(index, '\n'), *next; *row; row = next) {
        if (corpus->count == MODULE_LIMIT)
            test_fail("the corpus has too many modules");
        next = cut(row, '\n');
        char *environment = cut(row, '\t'), *flags = cut(environment, '\t');
        cut(flags, '\t');
        const char *path = test_format(arena, "%s/%s", folder, row);
        corpus->entries[corpus->count++] = (struct entry){
            row, environment, flags,
            strncmp(row, "spv/", 4) == 0 ? read_code(arena, path)
                                         : assemble_once(arena, cache, path, environment)};
    }
}

void corpus_load(struct corpus *corpus, const char *cache)
{
    const char *folder = test_corpus_find(&corpus->arena, "spirv");

    corpus->is_generated = !folder;
    if (folder)
        read_modules(corpus, folder, cache);
    else
        generate_programs(corpus);
}
