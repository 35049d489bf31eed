/* The forms in which `compile` writes a module. */
#ifndef CLI_COMMON_OUTPUT_FORMAT_H
#define CLI_COMMON_OUTPUT_FORMAT_H

#include "cli/frame/command.h"
#include "mend/mend.h"

/* All zeros is the words themselves. */
struct output_format {
    enum { OUTPUT_SPIRV, OUTPUT_ASSEMBLY, OUTPUT_C } kind;
    const char *variable; /* for OUTPUT_C; NULL to go by the file's name */
};

/* From --format and --variable, or else from the ending of -o. On false it has reported wrong
 * usage. */
bool output_format_read(const struct invocation *call, struct output_format *format);

/* Without its dot. */
const char *output_format_ending(struct output_format format);

/* What to write for the module that goes by `path`. It has no bytes if an error was reported. */
struct mend_bytes output_format_apply(struct output_format format, const char *path,
                                      struct code code, struct arena *arena);

#endif
