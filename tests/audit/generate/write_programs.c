/* write_programs FOLDER COUNT: writes the programs of the seeds from 0 on, as SEED.spv. */
#include "tests/audit/generate/programs.h"
#include "tests/support/support.h"

#include <stdlib.h>

int main(int argc, char **argv)
{
    if (argc != 3 || os_make_folder(argv[1]))
        test_fail("usage: write_programs FOLDER COUNT");
    for (unsigned long seed = 0; seed < strtoul(argv[2], NULL, 10); seed++) {
        struct arena arena = {0};
        struct code code = programs_generate(&arena, &programs_full_target, seed).code;
        const char *path = test_format(&arena, "%s/%lu.spv", argv[1], seed);

        if (os_write_file(path, code.words, code.size))
            test_fail("cannot write %s", path);
        arena_free(&arena);
    }
    return 0;
}
