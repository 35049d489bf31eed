/* The SPIR-V corpus, in memory. */
#ifndef TESTS_CORPUS_MODULES_H
#define TESTS_CORPUS_MODULES_H

#include "base/arena.h"
#include "mend/code.h"

enum { MODULE_LIMIT = 1 << 16 };

struct entry {
    const char *path, *environment, *flags;
    struct code code;
};

struct corpus {
    struct arena arena;
    struct entry entries[MODULE_LIMIT];
    unsigned count;
    bool is_generated;
};

/* `cache` is a folder for the assembled text files. Without the corpus, generated programs stand
 * in. */
void corpus_load(struct corpus *corpus, const char *cache);

#endif
