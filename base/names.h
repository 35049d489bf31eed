/* Tables of names that users type. The case of ASCII letters never matters. */
#ifndef BASE_NAMES_H
#define BASE_NAMES_H

#include "base/job.h"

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

/* The name that `typed` is most likely a misspelling of, or NULL if none is near. */
const char *names_nearest(struct names names, const char *typed);

/* Stricter, for a large table in which some name is always close by chance: at most one letter in
 * three may differ. Of names that are equally near, the first. */
const char *names_misspelt(struct names names, const char *typed);

/* Fails the job for an unknown `what`, such as "vendor", and offers the nearest of `names`, or all
 * of them if they are few. */
_Noreturn void names_fail(struct job *job, struct names names, const char *what, const char *name);

/* names_find(), or else names_fail(). */
unsigned names_require(struct job *job, struct names names, const char *what, const char *name);

#endif
