/* What a subcommand is, and the helpers that all share. To add one, write cli/commands/NAME.c with
 * a `const struct command command_NAME` and list it in cli/main.c. */
#ifndef CLI_FRAME_COMMAND_H
#define CLI_FRAME_COMMAND_H

#include "base/arena.h"
#include "base/json.h"
#include "base/macros.h"
#include "base/text.h"
#include "config/settings.h"

#include <stdbool.h>

enum exit_status {
    EXIT_DONE = 0,
    EXIT_FAILED = 1, /* bad input or a failed check */
    EXIT_USAGE = 2,
};

struct flag {
    const char *name;  /* without its dashes */
    const char *value; /* what --help calls its value; NULL for a switch */
    const char *summary;
    char letter;       /* the short form, or 0 */
    const char *alias; /* another name, which --help does not list; or NULL */
};

/* The flags of setting_table, by what they bear on. The frame puts them into the invocation's
 * settings, and into the variables that child processes inherit. */
enum shared_flags {
    FLAGS_DATABASE = 1 << 0, /* --database */
    FLAGS_CHOICE = 1 << 1,   /* --passes, --skip, --only */
    FLAGS_IDENTITY = 1 << 2, /* --as-driver, --as-app */
    FLAGS_RESULTS = 1 << 3,  /* --dump, --validate */
    FLAGS_LOG = 1 << 4,      /* --log, --log-file */
    FLAGS_RUNNING = 1 << 5,  /* --live, --watch */
    FLAGS_REPLACE = 1 << 6,  /* --replace */

    FLAGS_PLAN = FLAGS_DATABASE | FLAGS_CHOICE | FLAGS_IDENTITY,
    FLAGS_DEBUGGING = FLAGS_RESULTS | FLAGS_REPLACE,
};

enum { COMMAND_FLAG_LIMIT = 12, OPERANDS_UNLIMITED = -1 };

struct invocation;

struct command {
    const char *name;
    const char *summary;  /* one line, in lower case and without a full stop */
    const char *operands; /* as the usage line shows them, or NULL */
    const char *details;  /* further lines for --help, or NULL */
    const char *example;  /* what follows "shadermend " */

    int least_operands, most_operands;
    bool takes_command; /* the first operand ends the flags, as `--` does */
    bool has_verbs;     /* it does not after all: the program to run follows `--` */

    unsigned shared_flags;
    unsigned unlisted_flags;  /* those of them that --help leaves out */
    bool reads_settings_file; /* since it tells what the layer would do */
    struct flag flags[COMMAND_FLAG_LIMIT];

    enum exit_status (*run)(struct invocation *call);
};

/* The values that one flag was given, in order. A switch's value is "1". */
struct flag_values {
    const char **items;
    size_t count;
};

struct invocation {
    const struct command *command;
    struct arena *arena;       /* lasts until the command returns */
    struct settings *settings; /* the variables, then the shared flags */

    const char **operands; /* ends in NULL */
    size_t operand_count;
    size_t operands_before_dashes; /* all of them, if there was no `--` */

    struct flag_values values[COMMAND_FLAG_LIMIT];
};

/* For the command's own flags: every value, and the last one or NULL. */
struct flag_values cli_flag_values(const struct invocation *call, const char *name);
const char *cli_flag(const struct invocation *call, const char *name);

/* Reads a flag's value as a whole number, if it was given. On false it has reported wrong usage. */
bool cli_number_flag(const struct invocation *call, const char *name, unsigned least, unsigned most,
                     unsigned *number);

/* One line on standard error. They return EXIT_FAILED and EXIT_USAGE. */
enum exit_status cli_error(const char *format, ...) PRINTF_LIKE(1, 2);
enum exit_status cli_usage_error(const struct invocation *call, const char *format, ...)
    PRINTF_LIKE(2, 3);

/* Who takes those lines from now on; all zeros for standard error. */
void cli_divert_errors(struct log_listener listener);

/* These end the program when memory runs out, so their results need no check. */
void *cli_allocate(struct arena *arena, size_t count, size_t size); /* zeros */
const char *cli_format(struct arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
const char *cli_vformat(struct arena *arena, const char *format, va_list arguments)
    PRINTF_LIKE(2, 0);
const char *cli_path(struct arena *arena, const char *folder, const char *format, ...)
    PRINTF_LIKE(3, 4);                       /* as path_join() */
const char *cli_checked(const char *string); /* for a result that is NULL without memory */
const char *cli_string(const struct text *text);
const char *cli_json(struct json_writer *json); /* finishes it, indented */

/* As dumps and rules spell a shader's hash. */
const char *cli_hash(struct arena *arena, uint64_t hash);

/* `string` with its control characters escaped, for a terminal. */
const char *cli_printable(struct arena *arena, const char *string);

/* `path`, in a form that holds after a change of folder. It need not exist. */
const char *cli_absolute_path(struct arena *arena, const char *path);

#endif
