#ifndef LOGGING_IDENTITY_H
#define LOGGING_IDENTITY_H

#include "base/json.h"

struct plan;

/* Puts the members "device" and "program", which say where a plan was in force. */
void identity_put_json(struct json_writer *json, const struct plan *plan);

#endif
