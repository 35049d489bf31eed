#include "tests/corpus/modules.h"

#include "base/hash.h"
#include "tests/support/judge.h"
#include "tests/support/support.h"

#include <inttypes.h>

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

void corpus_load(struct corpus *corpus, const char *cache)
{
    struct arena *arena = &corpus->arena;
    const char *folder = test_corpus_path(arena, "spirv");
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
