/* Every file of the corpus of valid WGSL is accepted. */
#include "tests/wgsl/support/checked.h"
#include "tests/wgsl/support/suite.h"

static void run(struct suite *suite, const char *folder, const char *name, size_t length)
{
    struct arena arena = {0};
    const char *path = test_format(&arena, "%.*s", (int)length, name);
    struct os_file file = test_read_file(&arena, test_format(&arena, "%s/%s", folder, path));
    struct checked checked;

    check_source(&checked, &(struct wgsl_source){path, file.bytes, file.size}, NULL);
    suite_record(suite, path, checked.outcome == ACCEPTED ? NULL : checked.job.failure.message);
    job_free(&checked.job);
    arena_free(&arena);
}

int main(void)
{
    struct arena arena = {0};
    const char *folder = test_corpus_path(&arena, "wgsl-valid");
    const char *index = test_read_file(&arena, test_format(&arena, "%s/index.tsv", folder)).bytes;
    struct suite *suite = suite_open("wgsl-valid");

    for (const char *end = strchr(index, '\n'); end && end[1]; end = strchr(end + 1, '\n'))
        run(suite, folder, end + 1, strcspn(end + 1, "\t"));
    arena_free(&arena);
    return suite_close(suite, true);
}
