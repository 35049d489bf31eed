/* shadermend(1), made from the tables that --help and the layer read, so that it cannot drift. */
#ifndef CLI_FRAME_MAN_PAGE_H
#define CLI_FRAME_MAN_PAGE_H

#include "cli/frame/command.h"

/* As roff, on standard output. */
void man_page_print(const struct command *const *commands, size_t count);

#endif
