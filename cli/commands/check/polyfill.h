#ifndef CLI_COMMANDS_CHECK_POLYFILL_H
#define CLI_COMMANDS_CHECK_POLYFILL_H

#include "config/rules/rule.h"

/* Compiles a polyfill for each type that it would be given, and reports the first mistake,
 * such as a signature that no instruction has. Says whether there is none. */
bool check_polyfill(const struct polyfill *polyfill);

#endif
