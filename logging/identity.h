#ifndef LOGGING_IDENTITY_H
#define LOGGING_IDENTITY_H

#include "base/text.h"

struct plan;

/* Appends the JSON members "device" and "program", which say where a plan was in force. */
void identity_append_json(struct text *json, const struct plan *plan);

#endif
