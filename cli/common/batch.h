/* Turning each operand into a file with a module, for `rewrite` and `compile`. */
#ifndef CLI_COMMON_BATCH_H
#define CLI_COMMON_BATCH_H

#include "cli/common/output_format.h"

#include <shadermend/shadermend.h>

/* The flag that a command must list to use batch_convert(). */
#define BATCH_OUTPUT_FLAG                                                                          \
    {                                                                                              \
        "output", "OUT", "the file to write, -, or a folder that gets STEM.spv for each input",    \
            'o'                                                                                    \
    }

/* Reads the file at `path` into `arena`, which lasts for this one input, and reports what goes
 * wrong. The result may be NULL. Its words are written even if it has not succeeded. */
typedef const struct shadermend_result *batch_converter(void *data, const char *path,
                                                        struct arena *arena);

/* A bad input does not stop the rest. No input is overwritten, and no output written twice. */
enum exit_status batch_convert(struct invocation *call, struct output_format format,
                               batch_converter *convert, void *data);

#endif
