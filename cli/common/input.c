#include "cli/common/input.h"

#include "cli/frame/command.h"
#include "mend/code.h"

bool cli_is_standard_stream(const char *path)
{
    return !strcmp(path, "-");
}

const char *cli_input_name(const char *path)
{
    return cli_is_standard_stream(path) ? "stdin" : path;
}

bool cli_read_input(struct arena *arena, const char *path, struct os_file *file)
{
    os_error error = cli_is_standard_stream(path)
                         ? os_read_standard_input(arena, CODE_FILE_LIMIT, file)
                         : os_read_file(arena, path, CODE_FILE_LIMIT, file);

    if (error)
        cli_error("cannot read %s: %s", cli_input_name(path), code_file_error_text(error));
    return !error;
}
