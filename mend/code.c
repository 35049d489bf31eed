#include "mend/code.h"

#include "base/os.h"

const char *code_file_error_text(int error)
{
    _Static_assert(CODE_FILE_LIMIT == 256 << 20, "the message names the limit");
    return error == EFBIG ? "it is past the limit of 256 MiB" : os_error_text(error);
}
