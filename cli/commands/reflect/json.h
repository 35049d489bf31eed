/* A reflection as JSON, from the library's public structures. docs/wgsl.md has the keys. */
#ifndef CLI_COMMANDS_REFLECT_JSON_H
#define CLI_COMMANDS_REFLECT_JSON_H

#include "base/arena.h"

#include <shadermend/shadermend.h>

const char *reflection_json(struct arena *arena, const struct shadermend_reflection *reflection);

#endif
