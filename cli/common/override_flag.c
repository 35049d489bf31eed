#include "cli/common/override_flag.h"

#include "base/names.h"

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

static bool read_kept(const struct invocation *call, struct shadermend_compile_options *options)
{
    static const char *const names[] = {
        [SHADERMEND_KEEP_DEFAULTED] = "defaulted",
        [SHADERMEND_KEEP_ALL] = "all",
        [SHADERMEND_KEEP_NONE] = "none",
    };
    const char *name = cli_flag(call, "keep-overrides");
    int kept = name ? names_find(NAMES(names), name) : SHADERMEND_KEEP_DEFAULTED;

    if (kept < 0) {
        cli_usage_error(call, "--keep-overrides takes defaulted, all or none, not '%s'", name);
        return false;
    }
    options->keep_overrides = kept;
    return true;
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
    return read_kept(call, options);
}
