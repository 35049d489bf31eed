/* An error that a caller may ask about becomes its errno value. Any other keeps its own text. */
#include "base/macros.h"
#include "base/os/windows/system.h"

#include <string.h>
#include <wchar.h>

static const struct {
    DWORD code;
    os_error error;
} equivalents[] = {
    {ERROR_FILE_NOT_FOUND, OS_MISSING}, {ERROR_PATH_NOT_FOUND, OS_MISSING},
    {ERROR_INVALID_DRIVE, OS_MISSING},  {ERROR_FILE_EXISTS, OS_EXISTS},
    {ERROR_ALREADY_EXISTS, OS_EXISTS},  {ERROR_NOT_ENOUGH_MEMORY, OS_NO_MEMORY},
    {ERROR_OUTOFMEMORY, OS_NO_MEMORY},  {ERROR_BROKEN_PIPE, OS_CLOSED},
    {ERROR_NO_DATA, OS_CLOSED},         {ERROR_PIPE_NOT_CONNECTED, OS_CLOSED},
    {ERROR_ACCESS_DENIED, EACCES},      {ERROR_DIRECTORY, ENOTDIR},
};

os_error windows_error(DWORD code)
{
    for (size_t i = 0; i < COUNT_OF(equivalents); i++) {
        if (equivalents[i].code == code)
            return equivalents[i].error;
    }
    return OS_NOT_REGULAR - 1 - (os_error)(code & 0xFFFF);
}

const char *os_error_text(os_error error)
{
    wchar_t message[256];

    if (error >= 0)
        return strerror(error);
    if (error == OS_NOT_REGULAR)
        return "Not a regular file";

    DWORD length = FormatMessageW(
        FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK,
        NULL, (DWORD)(OS_NOT_REGULAR - 1 - error), 0, message, COUNT_OF(message), NULL);
    while (length && wcschr(L". \r\n", message[length - 1]))
        message[--length] = L'\0';

    const char *text = length ? windows_keep(message) : NULL;
    return text ? text : "Unknown error";
}
