#ifndef CLI_COMMON_UNIFIED_DIFF_H
#define CLI_COMMON_UNIFIED_DIFF_H

#include "base/text.h"

/* Appends the hunks that turn `before` into `after`, with no file header, and nothing if they are
 * equal. Control characters are escaped. Working memory comes from the text's arena. */
void unified_diff(struct text *diff, const char *before, const char *after);

#endif
