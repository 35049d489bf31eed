#include "tests/fuzz/fuzzer.h"

#include "base/os.h"

static void ignore(void *context, enum log_level level, bool is_diagnostic, const char *message)
{
    (void)context, (void)level, (void)is_diagnostic, (void)message;
}

const struct log silent_log = {LOG_DEBUG, .listener = {ignore, .is_alone = true}};

void fuzz_write_file(const char *path, const void *bytes, size_t size)
{
    /* A file system may flush a file that is overwritten, which takes longer than the input. */
    os_remove(path);
    fuzz_expect_none(os_write_file(path, bytes, size) ? "it cannot be written" : NULL, path);
}
