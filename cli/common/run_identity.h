/* Reading back what logging/identity.h has written into a dump's index or a run's record. */
#ifndef CLI_COMMON_RUN_IDENTITY_H
#define CLI_COMMON_RUN_IDENTITY_H

#include "base/json.h"
#include "base/text.h"
#include "config/identity/device.h"
#include "config/identity/program.h"

/* Appends a line for each fact about the device and the program. */
void run_identity_append(struct text *lines, const struct json *entry);

/* The program of an entry, as far as that tells of it. */
struct program run_identity_program(const struct json *entry);

/* False if the entry names other hardware or another driver, whatever its version. */
bool run_identity_fits_device(const struct json *entry, const struct device *device);

/* The entry's device in words, if that or its driver's version is another; else NULL. */
const char *run_identity_other_device(struct arena *arena, const struct json *entry,
                                      const struct device *device);

/* Appends one more such line. Nothing, if `value` is NULL. */
void run_identity_append_fact(struct text *lines, const char *label, const char *value);

#endif
