/* Reading what people type into rules and settings. Nothing here depends on the locale, and the
 * case of ASCII letters never matters. */
#ifndef CONFIG_SPELLING_H
#define CONFIG_SPELLING_H

#include "base/job.h"

/* The next item of a list, without the spaces around it, or NULL at the end. Empty items are passed
 * over. `*rest` may be NULL. */
char *spelling_next_item(struct job *job, const char **rest, char separator);

/* Cuts `name=value` in two, and returns the value; NULL if there is no '='. */
char *spelling_split_assignment(char *item);

/* The value of a hexadecimal digit, or -1. */
int spelling_digit(char c);

/* Decimal, or hexadecimal after "0x". */
bool spelling_number(const char *text, uint32_t *number);

/* Sixteen hexadecimal digits, with or without "0x". */
bool spelling_hash(const char *text, uint64_t *hash);

/* What follows `prefix` in `text`, or NULL. */
const char *spelling_after(const char *text, const char *prefix);
bool spelling_ends_with(const char *text, const char *suffix);

/* The last part of a path, be it written with slashes or backslashes. */
const char *spelling_base_name(const char *path);

/* The names of a table's rows, which may be of any type. A NULL name is a gap. */
struct names {
    const char *const *first;
    size_t count, stride;
};

#define NAMES(array) ((struct names){array, COUNT_OF(array), sizeof(array)[0]})
#define NAMES_OF(rows, member) ((struct names){&(rows)[0].member, COUNT_OF(rows), sizeof(rows)[0]})

const char *names_at(struct names names, size_t index);

/* The name's index, or -1. */
int names_find(struct names names, const char *name);

/* Fails the job for an unknown `what`, such as "vendor", and offers the nearest of `names`, or all
 * of them if they are few. */
_Noreturn void names_fail(struct job *job, struct names names, const char *what, const char *name);

/* names_find(), or else names_fail(). */
unsigned names_require(struct job *job, struct names names, const char *what, const char *name);

/* The index of a Vulkan feature; any other name fails the job. */
unsigned spelling_require_feature(struct job *job, const char *name);

#endif
