#include "cli/common/wgsl_files.h"

#include "cli/common/files.h"
#include "cli/common/findings.h"
#include "cli/frame/command.h"
#include "mend/code.h"

bool wgsl_file_read(struct arena *arena, const char *path, struct wgsl_source *source)
{
    const uint32_t magic = SpvMagicNumber;
    struct os_file file;

    if (!cli_read_input(arena, path, &file))
        return false;
    path = cli_input_name(path);
    if (file.size >= sizeof magic && !memcmp(file.bytes, &magic, sizeof magic)) {
        cli_error("%s: it is SPIR-V and not WGSL; see 'shadermend rewrite --help'", path);
        return false;
    }
    *source = (struct wgsl_source){path, file.bytes, file.size};
    return true;
}

void wgsl_file_report(const char *path, const struct wgsl_diagnostics *diagnostics, const char *why)
{
    findings_add_wgsl(path, diagnostics);
    if (why && !diagnostics->error)
        cli_error("%s: %s", path, why);
}

struct file_check {
    struct wgsl_source source;
    struct wgsl_diagnostics diagnostics;
};

static void check_source(struct job *job, void *data)
{
    struct file_check *check = data;
    wgsl_check(job, &check->source, &check->diagnostics);
}

bool wgsl_file_check(const char *path, bool is_replacement)
{
    struct job job = {0};
    struct file_check check = {0};
    bool good = wgsl_file_read(&job.arena, path, &check.source);

    if (good) {
        check.source.path = cli_printable(&job.arena, path);
        check.source.is_replacement = is_replacement;
        good = job_run(&job, check_source, &check);
        wgsl_file_report(path, &check.diagnostics, good ? NULL : job.failure.message);
    }
    job_free(&job);
    return good;
}
