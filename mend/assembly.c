#include "mend/assembly.h"

#include "ir/module.h"
#include "mend/text_file.h"

/* Assembly has no version but for the comment that spirv-dis puts at its top. */
static uint32_t version_of_assembly(const char *text, uint32_t fallback)
{
    static const char comment[] = "; Version: 1.";

    for (; *text == ';'; text += strspn(text, "\n")) {
        if (!strncmp(text, comment, strlen(comment))) {
            char minor = text[strlen(comment)];
            return minor >= '0' && minor <= '9' ? IR_VERSION(1, minor - '0') : fallback;
        }
        text += strcspn(text, "\n");
    }
    return fallback;
}

bool assembly_read(const struct spirv_tools *tools, struct arena *arena, struct os_file file,
                   uint32_t version, struct code *code, struct failure *why)
{
    struct spirv_complaint complaint;

    if (!tools)
        return failure_set(why, FAILURE_UNSUPPORTED,
                           "assembly needs the SPIRV-Tools companion, which is missing");

    const char *text = text_file_contents(file, "assembly", why);
    if (!text)
        return false;
    return tools->assemble(arena, text, strlen(text), version_of_assembly(text, version), code,
                           &complaint) ||
           failure_set(why, FAILURE_MALFORMED, "line %u, column %u: %s", complaint.line,
                       complaint.column, complaint.message);
}
