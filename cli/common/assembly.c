#include "cli/common/assembly.h"

#include "cli/common/planning.h"
#include "cli/common/unified_diff.h"
#include "mend/spirv_tools.h"

const char *assembly_of(struct arena *arena, struct code code, const char **why)
{
    const unsigned style = SPIRV_STYLE_HEADER | SPIRV_STYLE_NAMES | SPIRV_STYLE_INDENT;
    const struct spirv_tools *tools = cli_spirv_tools();
    struct spirv_complaint complaint;

    if (!tools) {
        *why = "this shadermend was built without SPIRV-Tools";
        return NULL;
    }
    const char *assembly = tools->disassemble(arena, code, style, &complaint);
    if (!assembly)
        *why = cli_format(arena, "SPIRV-Tools %s cannot disassemble it, and may be too old: %s",
                          tools->version(), complaint.message);
    return assembly;
}

static void append_name(struct text *diff, const char *marks, const char *name)
{
    text_format(diff, "%s ", marks);
    text_append_printable(diff, name, strlen(name));
    text_format(diff, "\n");
}

const char *assembly_diff(struct arena *arena, const char *before_name, struct code before,
                          const char *after_name, struct code after, const char **why)
{
    struct text diff = {.arena = arena};

    if (code_equal(before, after))
        return "";
    const char *old_text = assembly_of(arena, before, why);
    const char *new_text = old_text ? assembly_of(arena, after, why) : NULL;
    if (!new_text)
        return NULL;
    append_name(&diff, "---", before_name);
    append_name(&diff, "+++", after_name);
    unified_diff(&diff, old_text, new_text);
    return cli_string(&diff);
}
