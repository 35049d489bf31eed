#include "cli/common/files.h"

#include "cli/frame/command.h"

#include <string.h>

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

bool cli_read_code(struct arena *arena, const char *path, struct code *code)
{
    struct os_file file;
    bool done = cli_read_input(arena, path, &file);

    if (done)
        *code = (struct code){(const uint32_t *)file.bytes, file.size};
    return done;
}

bool cli_write_file(const char *path, const void *bytes, size_t size)
{
    os_error error = os_write_file(path, bytes, size);

    if (error)
        cli_error("cannot write %s: %s", path, os_error_text(error));
    return !error;
}

bool cli_write_text(const char *path, const char *text)
{
    return cli_write_file(path, text, strlen(text));
}

void cli_remove_folder(struct arena *arena, const char *folder)
{
    struct os_listing listing;

    os_list_folder(arena, folder, &listing);
    for (size_t i = 0; i < listing.count; i++)
        os_remove(cli_path(arena, folder, "%s", listing.names[i]));
    os_remove(folder);
}
