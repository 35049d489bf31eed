/* The lists of `key=value` that describe a made-up device or program. */
#ifndef CONFIG_IDENTITY_DESCRIPTION_H
#define CONFIG_IDENTITY_DESCRIPTION_H

#include "base/names.h"

/* Sets values[i] to the value of key i, or to NULL. An unknown or repeated key fails the job. */
void description_read(struct job *job, const char *text, struct names keys, const char **values);

/* `value` as a number, or `otherwise` if it is NULL. */
uint32_t description_number(struct job *job, const char *value, uint32_t otherwise);

/* Copies `value`, cut to fit, unless it is NULL. */
void description_copy(char *field, size_t size, const char *value);

#endif
