#include "base/hash.h"
#include "base/os.h"
#include "base/parse.h"
#include "base/path.h"
#include "cli/common/assembly.h"
#include "cli/common/dump_index.h"
#include "cli/common/planning.h"
#include "cli/common/run_identity.h"
#include "mend/spirv_tools.h"

#include <inttypes.h>
#include <stdio.h>

static const char contents_text[] =
    "\n"
    "original.spv      the module that the program gave to Vulkan\n"
    "mended.spv        the module that Shadermend gave to the driver, if it changed anything\n"
    "*.spvasm          the same, as assembly\n"
    "changes.diff      from the one to the other\n"
    "validation.txt    what SPIRV-Tools' validator says\n"
    "identity.json     the facts above, for programs\n"
    "reduce.sh         shrinks original.spv while the fault stays; its head says how\n";

/* The variables `hash` and `passes` are set between the two halves. */
static const char script_head[] =
    "#!/bin/sh\n"
    "# Usage: ./reduce.sh COMMAND...\n"
    "#\n"
    "# COMMAND runs the program, and fails when the fault shows. spirv-reduce then shrinks\n"
    "# original.spv to reduced.spv. Each candidate takes the shader's place in the program, and "
    "is\n"
    "# kept if COMMAND still fails, and still succeeds with the passes that cured it.\n"
    "#\n"
    "# It needs shadermend and spirv-reduce in PATH. TIMEOUT limits a run (default 60 seconds).\n"
    "set -eu\n";

static const char script_body[] =
    "here=$(CDPATH= cd -- \"$(dirname -- \"$0\")\" && pwd)\n"
    "\n"
    "[ \"${1-}\" != -- ] || shift\n"
    "if [ $# = 0 ]; then\n"
    "    echo \"usage: $0 COMMAND...\" >&2\n"
    "    exit 2\n"
    "fi\n"
    "\n"
    "# spirv-reduce joins its test's arguments without quoting them, so they travel in a "
    "variable.\n"
    "REDUCE_COMMAND=\n"
    "for word; do\n"
    "    quoted=$(printf '%s.' \"$word\" | sed \"s/'/'\\\\\\\\''/g\")\n"
    "    REDUCE_COMMAND=\"$REDUCE_COMMAND '${quoted%.}'\"\n"
    "done\n"
    "REDUCE_WORK=$(mktemp -d)\n"
    "trap 'rm -rf \"$REDUCE_WORK\"' EXIT\n"
    "trap 'exit 1' HUP INT TERM\n"
    "cp \"$here/original.spv\" \"$REDUCE_WORK\"\n"
    "mkdir \"$REDUCE_WORK/replace\"\n"
    "export REDUCE_COMMAND REDUCE_WORK REDUCE_HASH=\"$hash\" REDUCE_PASSES=\"$passes\"\n"
    "\n"
    "cat >\"$REDUCE_WORK/interesting.sh\" <<'END'\n"
    "cp \"$1\" \"$REDUCE_WORK/replace/$REDUCE_HASH.spv\" || exit 1\n"
    "# For a candidate that the layer turns down, COMMAND would only try the original again.\n"
    "shadermend rewrite --replace \"$REDUCE_WORK/replace\" \"$REDUCE_WORK/original.spv\" \\\n"
    "    -o /dev/null 2>/dev/null || exit 1\n"
    "eval \"set -- $REDUCE_COMMAND\"\n"
    "succeeds() {\n"
    "    timeout \"${TIMEOUT:-60}\" shadermend run --only '' --replace \"$REDUCE_WORK/replace\" "
    "\\\n"
    "        \"$@\" >/dev/null 2>&1\n"
    "}\n"
    "! succeeds --passes '' -- \"$@\" || exit 1\n"
    "[ -z \"$REDUCE_PASSES\" ] || succeeds --passes \"$REDUCE_PASSES\" -- \"$@\"\n"
    "END\n"
    "\n"
    "spirv-reduce --scalar-block-layout --temp-file-prefix=\"$REDUCE_WORK/candidate\" \\\n"
    "    \"$here/original.spv\" -o \"$here/reduced.spv\" -- /bin/sh "
    "\"$REDUCE_WORK/interesting.sh\" || {\n"
    "    echo \"COMMAND must fail with no rule in force${passes:+, and succeed with $passes}\" "
    ">&2\n"
    "    exit 1\n"
    "}\n";

struct report {
    struct arena *arena;
    const char *dump, *folder, *hash;

    struct code original, mended; /* the latter has no words if the shader was not changed */
    const struct json *entry;     /* its line of the index, or NULL */
    const char *entry_text;

    bool failed;
};

/* It takes a dumped file's name too, since that is what a shell completes. */
static const char *read_hash(struct arena *arena, const char *text)
{
    const char *name = path_base_name(text);
    uint64_t hash;

    return parse_hash(cli_format(arena, "%.*s", (int)strcspn(name, "."), name), &hash)
               ? cli_format(arena, "%016" PRIx64, hash)
               : NULL;
}

static bool has_hash(struct arena *arena, struct code code, const char *hash)
{
    return hash && code.words &&
           !strcmp(cli_format(arena, "%016" PRIx64, hash_bytes(code.words, code.size)), hash);
}

static struct code read_if_there(struct arena *arena, const char *path)
{
    struct os_file file;

    if (os_read_file(arena, path, CODE_FILE_LIMIT, &file))
        return (struct code){0};
    return (struct code){(const uint32_t *)file.bytes, file.size};
}

/* A folder may hold several runs. The line that made the mended module counts, or else the last. */
static void find_entry(struct report *report, struct dump_index index)
{
    bool made_mended = false;
    uint64_t hash;

    parse_hash(report->hash, &hash);
    for (size_t i = 0; i < index.count; i++) {
        if (index.records[i].hash != hash)
            continue;
        const struct json *entry = json_parse_text(report->arena, index.records[i].json);
        bool made = has_hash(report->arena, report->mended, json_string(entry, "mended"));

        if (made >= made_mended) {
            report->entry = entry;
            report->entry_text = index.records[i].json;
            made_mended = made;
        }
    }
}

/* For a shader in WGSL the original is the compiled SPIR-V, since that is what the driver gets. */
static bool read_original(struct report *report)
{
    struct arena *arena = report->arena;
    const char *original = cli_path(arena, report->dump, "%s.spv", report->hash);

    report->original =
        read_if_there(arena, cli_path(arena, report->dump, "%s.compiled.spv", report->hash));
    if (report->original.words)
        return true;
    if (!cli_read_code(arena, original, &report->original))
        return false;
    if (!has_hash(arena, report->original, report->hash)) {
        cli_error("%s has changed since it was dumped; remove it and run the program again",
                  original);
        return false;
    }
    return true;
}

static bool read_dump(struct report *report)
{
    struct arena *arena = report->arena;
    const char *index = cli_path(arena, report->dump, "index.jsonl");

    if (!read_original(report))
        return false;
    report->mended =
        read_if_there(arena, cli_path(arena, report->dump, "%s.mended.spv", report->hash));
    find_entry(report, dump_index_read(arena, index));
    if (!report->entry)
        log_write(&(struct log){.level = LOG_WARN}, LOG_WARN,
                  "%s has no line for this shader, so the report names no driver", index);
    return true;
}

static const char *path_of(const struct report *report, const char *name)
{
    return cli_path(report->arena, report->folder, "%s", name);
}

/* Only an earlier report on the same shader may be overwritten. */
static bool prepare_folder(const struct report *report)
{
    struct os_listing listing = {0};
    os_error error = os_make_folder(report->folder);

    if (!error)
        error = os_list_folder(report->arena, report->folder, &listing);
    if (error) {
        cli_error("cannot use %s as the report's folder: %s", report->folder, os_error_text(error));
        return false;
    }
    struct code earlier = read_if_there(report->arena, path_of(report, "original.spv"));
    if (listing.count && !code_equal(earlier, report->original)) {
        cli_error("%s holds other files; name a new folder with -o", report->folder);
        return false;
    }
    return true;
}

static void check(struct report *report, const char *name, os_error error)
{
    if (error && !report->failed)
        cli_error("cannot write %s: %s", path_of(report, name), os_error_text(error));
    report->failed |= error != 0;
}

static void write_text(struct report *report, const char *name, const char *text)
{
    check(report, name, os_write_file(path_of(report, name), text, strlen(text)));
}

static const char *text_or_reason(struct arena *arena, const char *text, const char *why)
{
    return text ? text : cli_format(arena, "; %s\n", cli_printable(arena, why));
}

static void write_module(struct report *report, const char *name, struct code code,
                         struct text *results)
{
    static const char *const validity_texts[] = {
        [SPIRV_VALID] = "valid",
        [SPIRV_INVALID] = "not valid: ",
        [SPIRV_UNREADABLE] = "malformed, or too new for this validator: ",
    };
    struct arena *arena = report->arena;
    const char *why = NULL, *assembly = assembly_of(arena, code, &why);
    struct spirv_complaint complaint;
    enum spirv_validity validity = cli_spirv_tools()->validate(code, &complaint);

    check(report, name, os_write_file(path_of(report, name), code.words, code.size));
    write_text(report, cli_format(arena, "%sasm", name), text_or_reason(arena, assembly, why));
    text_format(results, "%s: %s%s\n", name, validity_texts[validity],
                cli_printable(arena, complaint.message));
}

static void write_modules(struct report *report)
{
    struct text results = {.arena = report->arena};

    text_format(&results, "SPIRV-Tools %s, for Vulkan 1.3 with every block layout allowed\n",
                cli_spirv_tools()->version());
    write_module(report, "original.spv", report->original, &results);
    if (report->mended.words) {
        const char *why = NULL;
        const char *diff = assembly_diff(report->arena, "original.spvasm", report->original,
                                         "mended.spvasm", report->mended, &why);

        write_text(report, "changes.diff", text_or_reason(report->arena, diff, why));
        write_module(report, "mended.spv", report->mended, &results);
    } else {
        /* An earlier report in this folder may have had them. */
        os_remove(path_of(report, "changes.diff"));
        os_remove(path_of(report, "mended.spv"));
        os_remove(path_of(report, "mended.spvasm"));
    }
    write_text(report, "validation.txt", cli_string(&results));
}

static const char *join_passes(const struct report *report)
{
    struct text passes = {.arena = report->arena};

    JSON_FOR_EACH(pass, report->entry, "passes") {
        if (pass->kind == JSON_STRING)
            text_format(&passes, "%s%s", passes.length ? "," : "", pass->text);
    }
    return cli_string(&passes);
}

static void write_description(struct report *report)
{
    const char *passes = join_passes(report);
    struct text readme = {.arena = report->arena};

    text_format(&readme, "A shader that shows a driver's fault, from Shadermend %s.\n\n",
                SHADERMEND_VERSION);
    run_identity_append_fact(&readme, "Shader", report->hash);
    run_identity_append_fact(&readme, "Stage", json_string(report->entry, "stage"));
    run_identity_append(&readme, report->entry);
    run_identity_append_fact(&readme, "Mended by", *passes ? passes : NULL);
    run_identity_append_fact(&readme, "Replaced by", json_string(report->entry, "replacement"));
    text_format(&readme, "%s", contents_text);
    write_text(report, "README.txt", cli_string(&readme));
    write_text(report, "identity.json",
               cli_format(report->arena, "%s\n", report->entry ? report->entry_text : "{}"));

    write_text(report, "reduce.sh",
               cli_format(report->arena, "%shash=%s\npasses=%s\n%s", script_head, report->hash,
                          cli_shell_word(report->arena, passes), script_body));
    check(report, "reduce.sh", os_make_executable(path_of(report, "reduce.sh")));
}

static enum exit_status write_report(struct invocation *call)
{
    struct report report = {
        .arena = call->arena,
        .dump = call->operands[0],
        .folder = cli_flag(call, "output"),
        .hash = read_hash(call->arena, call->operands[1]),
    };

    if (!report.folder || !*report.folder)
        return cli_usage_error(call, "report needs -o OUT");
    if (!report.hash)
        return cli_usage_error(call, "'%s' is no hash of 16 hexadecimal digits", call->operands[1]);
    if (!cli_spirv_tools())
        return cli_error("this shadermend was built without SPIRV-Tools, which a report needs");

    report.failed = !read_dump(&report) || !prepare_folder(&report);
    if (!report.failed) {
        write_modules(&report);
        write_description(&report);
    }
    if (report.failed)
        return EXIT_FAILED;
    printf("The report is in %s.%s\n", cli_printable(call->arena, report.folder),
           report.mended.words ? "" : " The shader was not mended, so it holds only the original.");
    return EXIT_DONE;
}

const struct command command_report = {
    .name = "report",
    .summary = "gather what a driver's vendor needs to reproduce a fault",
    .operands = "DUMP HASH -o OUT",
    .details = "DUMP is a folder that --dump has filled. OUT gets both modules, their diff, the\n"
               "validator's findings, the driver's identity and a script for spirv-reduce.",
    .example = "report dump 9f3a51c07be2d648 -o for-vendor",
    .least_operands = 2,
    .most_operands = 2,
    .flags = {{"output", "OUT", "the folder to write", 'o'}},
    .run = write_report,
};
