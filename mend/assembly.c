#include "mend/assembly.h"

#include "base/text.h"
#include "ir/module.h"
#include "mend/text_file.h"

/* Assembly has no version but for the comment that spirv-dis puts at its top. */
static uint32_t version_of_assembly(const char *text, uint32_t fallback)
{
    static const char comment[] = "; Version: 1.";

    while (*(text += strspn(text, " \t\r\n")) == ';') {
        if (!strncmp(text, comment, strlen(comment))) {
            char minor = text[strlen(comment)];
            return minor >= '0' && minor <= '9' ? IR_VERSION(1, minor - '0') : fallback;
        }
        text += strcspn(text, "\n");
    }
    return fallback;
}

/* The assembler ends a comment only at a line feed. Where there are any, a carriage return may be
 * a string's own. */
static const char *with_line_feeds(struct arena *arena, const char *text)
{
    struct text copy = {.arena = arena};

    if (strchr(text, '\n'))
        return text;
    text_append(&copy, text, strlen(text));
    for (char *at = copy.bytes; at && (at = strchr(at, '\r'));)
        *at = '\n';
    return copy.bytes;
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
    if (!(text = with_line_feeds(arena, text)))
        return failure_set(why, FAILURE_MEMORY, "out of memory");
    return tools->assemble(arena, text, strlen(text), version_of_assembly(text, version), code,
                           &complaint) ||
           failure_set(why, FAILURE_MALFORMED, "line %u, column %u: %s", complaint.line,
                       complaint.column, complaint.message);
}
