/* Reading a subcommand's arguments, and describing them. */
#ifndef CLI_FRAME_FLAGS_H
#define CLI_FRAME_FLAGS_H

#include "cli/frame/command.h"

enum flags_outcome { FLAGS_READ, FLAGS_ASK_FOR_HELP, FLAGS_WRONG };

/* Fills in `call`, whose command, arena and default settings are set.
 * `arguments` are those after the command's name. Wrong usage has been reported on return. */
enum flags_outcome flags_read(struct invocation *call, char **arguments, size_t count);

/* Calls `visit` with each flag that the command takes, its own first and --help last. */
void flags_each(const struct command *command, void (*visit)(const struct flag *));

void flags_print_help(const struct command *command);

#endif
