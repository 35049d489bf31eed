/* Any bytes as a rule file, which is written into the working folder. */
#include "base/os.h"
#include "tests/fuzz/fuzzer.h"
#include "tests/fuzz/planning.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char path[] = "fuzzed.json";
    struct database database = {0};
    struct settings settings;

    if (os_write_file(path, data, size))
        fuzz_expect_none("it cannot be written", path);
    settings_init(&settings);
    settings.log.level = LOG_OFF;
    if (database_add_path(&database, path))
        try_planning(&database, &settings);
    database_free(&database);
    settings_free(&settings);
    return 0;
}
