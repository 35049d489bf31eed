#ifndef CLI_COMMANDS_SHOW_TABLE_H
#define CLI_COMMANDS_SHOW_TABLE_H

#include "cli/frame/command.h"

/* Prints a line for each shader of a dump folder. */
enum exit_status show_table(struct arena *arena, const char *folder);

#endif
