#include "base/names.h"
#include "base/os.h"
#include "cli/commands/show/table.h"
#include "cli/common/assembly.h"
#include "cli/common/files.h"
#include "cli/common/planning.h"
#include "cli/common/wgsl_files.h"
#include "mend/assembly.h"
#include "mend/glsl/glsl.h"

#include <stdio.h>

static bool compile_wgsl_file(const struct invocation *call, const char *path, struct code *code)
{
    static const struct settings no_settings;
    const struct wgsl_pipeline pipeline = {.entry_point = cli_flag(call, "entry")};
    struct mend_input input = {.pipeline = &pipeline, .offline = true};

    if (!wgsl_file_read(call->arena, path, &input.wgsl))
        return false;

    struct mend_result result =
        mend_shader(&(struct plan){.settings = &no_settings}, &input, call->arena);
    wgsl_file_report(path, &result.diagnostics, result.why);
    *code = result.code;
    return !result.why;
}

/* Assembly that does not give its version gets the lowest for which it is valid. */
static bool assemble(struct arena *arena, const char *path, struct os_file text, struct code *code)
{
    enum { LAST_MINOR = 6 };
    const struct spirv_tools *tools = cli_spirv_tools();
    struct spirv_complaint ignored;
    struct failure why;

    for (unsigned minor = 0; minor <= LAST_MINOR; minor++) {
        if (!assembly_read(tools, arena, text, IR_VERSION(1, minor), code, &why)) {
            cli_error("%s: %s", path, why.message);
            return false;
        }
        if (tools->validate(*code, &ignored) == SPIRV_VALID)
            break;
    }
    return true;
}

/* On false an error has been reported. */
static bool read_shader(const struct invocation *call, const char *path, struct code *code)
{
    enum replacement_format format = REPLACEMENT_SPIRV;

    replacement_format_of(path, &format);
    if (format == REPLACEMENT_WGSL)
        return compile_wgsl_file(call, path, code);
    if (!cli_read_code(call->arena, path, code))
        return false;
    if (ir_raw_version(code->words, code->size))
        return true;
    if (format != REPLACEMENT_ASSEMBLY) {
        cli_error("%s: it is not SPIR-V, and its name ends in neither .spvasm nor .wgsl", path);
        return false;
    }
    return assemble(call->arena, path, (struct os_file){(char *)code->words, code->size}, code);
}

static enum exit_status print_assembly(const struct invocation *call, const char *path,
                                       struct code code)
{
    const char *why, *assembly = assembly_of(call->arena, code, &why);

    if (!assembly)
        return cli_error("%s: %s", path, why);
    fputs(assembly, stdout);
    return EXIT_DONE;
}

static bool print_entry_point(struct arena *arena, const char *path, struct code code,
                              const struct ir_raw_entry *entry, bool has_others)
{
    struct failure why;
    struct glsl_work work = {cli_glsl_tools(), arena, &why, code, entry};
    const char *glsl = glsl_write(&work);

    if (!glsl) {
        cli_error("%s: %s; try --format spvasm", path, why.message);
        return false;
    }
    if (has_others)
        printf("// The %s entry point '%s'\n", ir_stage_name(entry->stage),
               cli_printable(arena, entry->name));
    fputs(glsl, stdout);
    if (!has_others && !glsl_round_trip(&work, &code))
        log_write(&(struct log){.level = LOG_WARN}, LOG_WARN,
                  "%s: this text may not do as a replacement: %s", path, why.message);
    return true;
}

static enum exit_status print_glsl(const struct invocation *call, const char *path,
                                   struct code code)
{
    const char *wanted = cli_flag(call, "entry");
    struct ir_raw raw = ir_raw_start(code.words, code.size), again = raw;
    unsigned count = 0, shown = 0;
    struct ir_raw_entry entry;

    while (ir_raw_next_entry(&raw, &entry))
        count += !wanted || !strcmp(entry.name, wanted);
    if (!count)
        return wanted ? cli_error("%s: it has no entry point '%s'", path, wanted)
                      : cli_error("%s: it has no entry point; try --format spvasm", path);
    while (ir_raw_next_entry(&again, &entry)) {
        if (!wanted || !strcmp(entry.name, wanted))
            shown += print_entry_point(call->arena, path, code, &entry, count > 1);
    }
    return shown == count ? EXIT_DONE : EXIT_FAILED;
}

static const struct language {
    const char *name;
    enum exit_status (*print)(const struct invocation *call, const char *path, struct code code);
} languages[] = {{"glsl", print_glsl}, {"spvasm", print_assembly}};

static enum exit_status show(struct invocation *call)
{
    const char *path = call->operands[0], *format = cli_flag(call, "format");
    int language = format ? names_find(NAMES_OF(languages, name), format) : 0;
    struct code code;

    if (language < 0)
        return cli_usage_error(call, "--format takes glsl or spvasm, not '%s'", format);
    if (os_path_kind(path) == OS_PATH_FOLDER)
        return show_table(call->arena, path);
    return read_shader(call, path, &code) ? languages[language].print(call, path, code)
                                          : EXIT_FAILED;
}

const struct command command_show = {
    .name = "show",
    .summary = "print a shader as GLSL or assembly, or list a dump's shaders",
    .operands = "IN",
    .details =
        "IN is a SPIR-V module, a file whose name ends in .spvasm or .wgsl, or a dump folder.\n"
        "Saved as HASH.glsl or HASH.spvasm, the text is a replacement for the shader.",
    .example = "show dump/9f3a51c07be2d648.spv > replace/9f3a51c07be2d648.glsl",
    .least_operands = 1,
    .most_operands = 1,
    .flags =
        {
            {"format", "LANGUAGE", "glsl, which is the default, or spvasm", .alias = "as"},
            {"entry", "NAME", "the one entry point to show as GLSL, instead of all"},
        },
    .run = show,
};
