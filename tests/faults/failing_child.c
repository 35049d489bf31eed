/* Preloaded into `shadermend probe` or `audit`, it makes the children fail in the way that
 * CHILD_FAILURE names. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int wants(const char *failure)
{
    const char *wanted = getenv("CHILD_FAILURE");
    return wanted && !strcmp(wanted, failure);
}

/* glibc passes main()'s arguments to a constructor. */
__attribute__((constructor)) static void fail(int count, char **arguments)
{
    bool is_probes = count > 2 && !strcmp(arguments[2], "--in-process");
    bool is_audits = count > 1 && !strcmp(arguments[1], "--serve-device");

    if (!is_probes && !is_audits)
        return;
    if (wants("library")) {
        fputs("error while loading shared libraries\n", stderr);
        _exit(127);
    }
    if (wants("crash"))
        abort();
    if (wants("silence"))
        _exit(0);
    if (wants("hang"))
        pause();
    if (wants("device"))
        setenv("VK_DRIVER_FILES", "/dev/null", 1);
    if (wants("layer"))
        setenv("VK_LOADER_LAYERS_DISABLE", "~implicit~", 1);
    if (wants("executable"))
        unlink(arguments[0]);
}
