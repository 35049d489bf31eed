/* Reading a shader that an operand names. */
#ifndef CLI_COMMON_INPUT_H
#define CLI_COMMON_INPUT_H

#include "base/os.h"

/* Whether this is "-", which stands for standard input or output. */
bool cli_is_standard_stream(const char *path);

/* What messages call the input. */
const char *cli_input_name(const char *path);

/* On false an error has been reported. */
bool cli_read_input(struct arena *arena, const char *path, struct os_file *file);

#endif
