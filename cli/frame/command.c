#include "cli/frame/command.h"

#include "base/log.h"
#include "base/os.h"
#include "base/path.h"

#include <inttypes.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MESSAGE_SIZE = 2048 };

struct flag_values cli_flag_values(const struct invocation *call, const char *name)
{
    const struct flag *flags = call->command->flags;

    for (size_t i = 0; i < COMMAND_FLAG_LIMIT && flags[i].name; i++)
        if (!strcmp(flags[i].name, name))
            return call->values[i];
    return (struct flag_values){0};
}

const char *cli_flag(const struct invocation *call, const char *name)
{
    struct flag_values values = cli_flag_values(call, name);
    return values.count ? values.items[values.count - 1] : NULL;
}

bool cli_number_flag(const struct invocation *call, const char *name, unsigned least, unsigned most,
                     unsigned *number)
{
    const char *text = cli_flag(call, name);

    if (!text)
        return true;
    unsigned long long value = strtoull(text, NULL, 10);
    if (!*text || text[strspn(text, "0123456789")] || value < least || value > most) {
        cli_usage_error(call, "--%s takes a whole number from %u to %u, not '%s'", name, least,
                        most, text);
        return false;
    }
    *number = (unsigned)value;
    return true;
}

static struct log error_log = {.level = LOG_ERROR};

void cli_divert_errors(struct log_listener listener)
{
    error_log.listener = listener;
}

enum exit_status cli_error(const char *format, ...)
{
    char message[MESSAGE_SIZE];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fflush(stdout);
    log_write(&error_log, LOG_ERROR, "%s", message);
    return EXIT_FAILED;
}

enum exit_status cli_usage_error(const struct invocation *call, const char *format, ...)
{
    char message[MESSAGE_SIZE];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    cli_error("%s; see 'shadermend %s --help'", message, call->command->name);
    return EXIT_USAGE;
}

static _Noreturn void out_of_memory(void)
{
    cli_divert_errors((struct log_listener){0});
    exit(cli_error("out of memory"));
}

void *cli_allocate(struct arena *arena, size_t count, size_t size)
{
    void *items = count <= SIZE_MAX / size ? arena_allocate(arena, count * size) : NULL;

    if (!items)
        out_of_memory();
    return memset(items, 0, count * size);
}

const char *cli_string(const struct text *text)
{
    if (text->failed)
        out_of_memory();
    return text_string(text);
}

const char *cli_json(struct json_writer *json)
{
    struct text text = {.arena = json->arena};

    json_finish(json, JSON_INDENTED, &text);
    return cli_string(&text);
}

const char *cli_vformat(struct arena *arena, const char *format, va_list arguments)
{
    struct text text = {.arena = arena};

    text_vformat(&text, format, arguments);
    return cli_string(&text);
}

const char *cli_format(struct arena *arena, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    const char *string = cli_vformat(arena, format, arguments);
    va_end(arguments);
    return string;
}

const char *cli_checked(const char *string)
{
    if (!string)
        out_of_memory();
    return string;
}

const char *cli_path(struct arena *arena, const char *folder, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    const char *path = path_vjoin(arena, folder, format, arguments);
    va_end(arguments);
    return cli_checked(path);
}

const char *cli_hash(struct arena *arena, uint64_t hash)
{
    return cli_format(arena, "%016" PRIx64, hash);
}

const char *cli_printable(struct arena *arena, const char *string)
{
    struct text printable = {.arena = arena};

    text_append_printable(&printable, string, strlen(string));
    return cli_string(&printable);
}

const char *cli_absolute_path(struct arena *arena, const char *path)
{
    return cli_checked(os_absolute_path(arena, path));
}
