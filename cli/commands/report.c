#include "cli/common/audit/report.h"
#include "base/hash.h"
#include "base/os.h"
#include "cli/common/dump_index.h"
#include "cli/common/run_identity.h"

#include <inttypes.h>
#include <stdio.h>

struct request {
    struct arena *arena;
    const char *dump, *folder;
    uint64_t hash;

    struct report_modules modules;
    const char *path;  /* of the shader as the program gave it */
    bool is_as_dumped; /* that file is there, and has not been edited */
};

/* A dump that has crossed a file system without case may have its names in capitals. */
static const char *dumped_path(const struct request *request, const char *extension)
{
    const char *name = cli_format(request->arena, "%016" PRIx64 ".%s", request->hash, extension);
    const char *path = cli_path(request->arena, request->dump, "%s", name);
    struct os_listing listing = {0};

    if (os_path_kind(path) != OS_PATH_MISSING ||
        os_list_folder(request->arena, request->dump, &listing))
        return path;
    for (size_t i = 0; i < listing.count; i++) {
        if (text_equal_ignoring_case(listing.names[i], name))
            return cli_path(request->arena, request->dump, "%s", listing.names[i]);
    }
    return path;
}

static struct code read_if_there(struct arena *arena, const char *path)
{
    struct os_file file;

    if (os_read_regular_file(arena, path, CODE_FILE_LIMIT, &file))
        return (struct code){0};
    return (struct code){(const uint32_t *)file.bytes, file.size};
}

static bool has_hash(struct code code, uint64_t hash)
{
    return code.words && hash_bytes(code.words, code.size) == hash;
}

/* WGSL has no compilation if it was refused, and no source if that was edited into a replacement.
 * Either makes a report. */
static bool read_wgsl(struct request *request)
{
    const char *path = dumped_path(request, "wgsl");
    struct code source = read_if_there(request->arena, path);

    request->path = path;
    request->is_as_dumped = has_hash(source, request->hash);
    request->modules.original = read_if_there(request->arena, dumped_path(request, "compiled.spv"));
    if (request->is_as_dumped)
        request->modules.wgsl = (struct wgsl_source){path, (const char *)source.words, source.size};
    return request->is_as_dumped || request->modules.original.words;
}

static bool read_spirv(struct request *request)
{
    struct os_file file;

    request->path = dumped_path(request, "spv");
    os_error error = os_read_regular_file(request->arena, request->path, CODE_FILE_LIMIT, &file);
    if (error) {
        cli_error("cannot read %s: %s", request->path, code_file_error_text(error));
        return false;
    }
    request->modules.original = (struct code){(const uint32_t *)file.bytes, file.size};
    request->is_as_dumped = has_hash(request->modules.original, request->hash);
    if (!request->is_as_dumped)
        cli_error("%s has changed since it was dumped; remove it and run the program again",
                  request->path);
    return request->is_as_dumped;
}

static bool read_dump(struct request *request)
{
    request->modules.mended = read_if_there(request->arena, dumped_path(request, "mended.spv"));
    return read_wgsl(request) || read_spirv(request);
}

/* Only an earlier report on the same shader may be overwritten. */
static bool prepare_folder(const struct request *request)
{
    struct os_listing listing = {0};
    os_error error = os_make_folder(request->folder);

    if (!error)
        error = os_list_folder(request->arena, request->folder, &listing);
    if (error) {
        cli_error("cannot use %s as the report's folder: %s", request->folder,
                  os_error_text(error));
        return false;
    }
    if (listing.count && !report_is_in(request->folder, &request->modules)) {
        cli_error("%s holds other files; name a new folder with -o", request->folder);
        return false;
    }
    return true;
}

static void print_outcome(const struct request *request, const struct audit_session *session,
                          const struct report *report)
{
    struct text conclusion = {.arena = request->arena};

    report_conclude(&conclusion, session, report);
    printf("%s\nThe report is in %s.%s\n", cli_string(&conclusion),
           cli_printable(request->arena, request->folder),
           request->modules.mended.words ? "" : " The shader was not mended in the program's run.");
    if (os_interrupted())
        printf("It was interrupted, and holds what had been found by then.\n");
}

static enum exit_status audit_into_folder(const struct request *request,
                                          const struct invocation *call,
                                          struct audit_options options)
{
    struct audit_source *source;
    struct audit_session session;
    size_t count;

    audit_sources_find(call->arena, &request->path, 1, &source, &count);
    if (!count)
        return EXIT_FAILED;
    /* A vendor has none of our rules, and any rule, pass or replacement could hide the fault. */
    audit_leave_driver_bare(call->settings);
    if (audit_session_open(&session, call, options, source) && !request->is_as_dumped)
        session.why_not_audited = cli_format(
            call->arena, "%s is gone, or has changed since it was dumped", request->path);
    session.folder = request->folder;
    session.is_quiet = true;

    struct report *report =
        report_open(&session, request->folder, source, request->hash, &request->modules);
    if (!report->record)
        log_write(
            &call->settings->log, LOG_WARN,
            "%s has no line for this shader, so the report does not name the program or its device",
            cli_path(call->arena, request->dump, "index.jsonl"));
    if (!session.has_failed && !session.why_not_audited) {
        report_write_readme(&session, report);
        audit_shader(&session, source);
    }
    if (session.has_rule_file)
        run_identity_append_fact(&report->contents, "fix.json",
                                 "a rule that makes Shadermend apply that pass");
    audit_session_finish(&session);
    if (!session.has_failed)
        print_outcome(request, &session, report);
    return audit_session_close(&session,
                               session.has_failed || os_interrupted() ? EXIT_FAILED : EXIT_DONE);
}

static enum exit_status write_report(struct invocation *call)
{
    struct request request = {call->arena, call->operands[0], cli_flag(call, "output")};
    struct audit_options options;

    if (!request.folder || !*request.folder)
        return cli_usage_error(call, "report needs -o OUT");

    /* It takes a dumped file's name too, since that is what a shell completes. */
    if (!dump_hash_in_name(call->operands[1], &request.hash))
        return cli_usage_error(call, "'%s' is no hash of 16 hexadecimal digits", call->operands[1]);
    if (!audit_options_read(call, &options))
        return EXIT_USAGE;
    if (!cli_spirv_tools())
        return cli_error("this shadermend was built without SPIRV-Tools, which a report needs");
    if (!read_dump(&request) || !prepare_folder(&request))
        return EXIT_FAILED;
    return audit_into_folder(&request, call, options);
}

const struct command command_report = {
    .name = "report",
    .summary = "audit one shader on the bare driver, and gather what its vendor needs",
    .operands = "DUMP HASH -o OUT",
    .details =
        "DUMP is a folder that --dump has filled. The shader is audited with no rule in force.\n"
        "OUT gets the verdict, the modules, their diff and the driver's identity, and for a fault\n"
        "of the driver a reduced module, a reproducer in C and a cure. The exit status is 0\n"
        "whatever the verdict, and also without a device.",
    .example = "report dump 9f3a51c07be2d648 -o for-vendor",
    .least_operands = 2,
    .most_operands = 2,
    .flags = {{"output", "OUT", "the folder to write", 'o'}, AUDIT_DEVICE_FLAG, AUDIT_SEED_FLAG},
    .run = write_report,
};
