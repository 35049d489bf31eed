/* Reading and writing the files that a command works on. */
#ifndef CLI_COMMON_FILES_H
#define CLI_COMMON_FILES_H

#include "base/os.h"
#include "mend/code.h"

/* Whether this is "-", which stands for standard input or output. */
bool cli_is_standard_stream(const char *path);

/* What messages call the input. */
const char *cli_input_name(const char *path);

/* On false, each of these has reported an error. The first two take "-". */
bool cli_read_input(struct arena *arena, const char *path, struct os_file *file);
bool cli_read_code(struct arena *arena, const char *path, struct code *code);
bool cli_write_file(const char *path, const void *bytes, size_t size);
bool cli_write_text(const char *path, const char *text);

/* With the files in it, as far as it can. */
void cli_remove_folder(struct arena *arena, const char *folder);

#endif
