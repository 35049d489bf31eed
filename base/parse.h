/* Reading what people type into rules and settings. Nothing here depends on the locale, and the
 * case of ASCII letters never matters. */
#ifndef BASE_PARSE_H
#define BASE_PARSE_H

#include "base/job.h"

/* The next item of a list, without the spaces around it, or NULL at the end. Empty items are passed
 * over. `*rest` may be NULL. */
char *parse_next_item(struct job *job, const char **rest, char separator);

/* Cuts `name=value` in two, and returns the value; NULL if there is no '='. */
char *parse_split_assignment(char *item);

/* The value of a hexadecimal digit, or -1. */
int parse_digit(char c);

/* Decimal, or hexadecimal after "0x". */
bool parse_number(const char *text, uint32_t *number);

/* Sixteen hexadecimal digits, with or without "0x". */
bool parse_hash(const char *text, uint64_t *hash);

#endif
