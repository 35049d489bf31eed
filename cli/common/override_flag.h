/* --override and --keep-overrides, for `compile` and `reflect`. */
#ifndef CLI_COMMON_OVERRIDE_FLAG_H
#define CLI_COMMON_OVERRIDE_FLAG_H

#include "cli/frame/command.h"

#include <shadermend/shadermend.h>

#define OVERRIDE_FLAG                                                                              \
    {                                                                                              \
        "override", "NAME=VALUE", "a value for the override with this name or id"                  \
    }

#define KEEP_OVERRIDES_FLAG                                                                        \
    {                                                                                              \
        "keep-overrides", "WHICH",                                                                 \
            "those left as specialization constants: defaulted, all or none"                       \
    }

/* Sets the options' overrides. On false it has reported wrong usage. */
bool override_flag_read(const struct invocation *call, struct shadermend_compile_options *options);

#endif
