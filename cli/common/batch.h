/* Turning each operand into a SPIR-V file, for `rewrite` and `compile`. */
#ifndef CLI_COMMON_BATCH_H
#define CLI_COMMON_BATCH_H

#include "cli/frame/command.h"
#include "mend/code.h"

/* The flag that a command must list to use batch_convert(). */
#define BATCH_OUTPUT_FLAG                                                                          \
    {                                                                                              \
        "output", "OUT", "the file to write, or a folder that gets STEM.spv for each input", 'o'   \
    }

/* Reads the file at `path` and sets `code`, both in `arena`, which lasts for this one input. It
 * reports what goes wrong. Code that it sets is written even if it then returns false. */
typedef bool batch_converter(void *data, const char *path, struct arena *arena, struct code *code);

/* A bad input does not stop the rest. No input is overwritten, and no output written twice. */
enum exit_status batch_convert(struct invocation *call, batch_converter *convert, void *data);

#endif
