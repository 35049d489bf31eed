/* write_programs FOLDER COUNT [--vary]: writes the programs of the seeds from 0 on, or a variation
 * of each, as SEED.spv. */
#include "tests/audit/generate/programs.h"
#include "tests/support/support.h"

#include <stdlib.h>

int main(int argc, char **argv)
{
    if (os_start_program(&argc, &argv))
        test_fail("cannot read the arguments");

    bool varies = argc == 4 && strcmp(argv[3], "--vary") == 0;

    if (argc != 3 + varies || os_make_folder(argv[1]))
        test_fail("usage: write_programs FOLDER COUNT [--vary]");
    for (unsigned long seed = 0; seed < strtoul(argv[2], NULL, 10); seed++) {
        struct arena arena = {0};
        struct subject program = programs_of_seed(&arena, seed);
        struct code code = varies ? programs_vary(&arena, program, seed).code : program.code;
        const char *path = test_format(&arena, "%s/%lu.spv", argv[1], seed);

        if (os_write_file(path, code.words, code.size))
            test_fail("cannot write %s", path);
        arena_free(&arena);
    }
    return 0;
}
