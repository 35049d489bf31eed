#include "cli/common/override_flag.h"

#include <math.h>
#include <stdlib.h>

/* As WGSL writes a literal, with or without its suffix. */
static bool read_number(const char *text, double *number)
{
    char *end;

    if (!strcmp(text, "true") || !strcmp(text, "false")) {
        *number = *text == 't';
        return true;
    }
    *number = strtod(text, &end);
    return end > text && isfinite(*number) && (!*end || (strchr("iufh", *end) && !end[1]));
}

bool override_flag_read(const struct invocation *call, struct shadermend_compile_options *options)
{
    struct flag_values given = cli_flag_values(call, "override");
    struct shadermend_override_value *values =
        cli_allocate(call->arena, given.count, sizeof *values);

    for (size_t i = 0; i < given.count; i++) {
        const char *item = given.items[i], *equals = strchr(item, '=');

        if (!equals || equals == item || !read_number(equals + 1, &values[i].value)) {
            cli_usage_error(call,
                            "--override takes NAME=VALUE, with a finite number, true or "
                            "false as the value, not '%s'",
                            item);
            return false;
        }
        values[i].name = cli_format(call->arena, "%.*s", (int)(equals - item), item);
    }
    options->overrides = values;
    options->override_count = given.count;
    return true;
}
