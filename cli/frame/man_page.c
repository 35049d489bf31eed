#include "cli/frame/man_page.h"

#include "cli/frame/flags.h"

#include <stdio.h>

static const char opening[] =
    ".TH SHADERMEND 1 \"\" \"Shadermend " SHADERMEND_VERSION "\"\n"
    ".SH NAME\n"
    "shadermend \\- mend Vulkan shaders on their way to the driver\n"
    ".SH SYNOPSIS\n"
    "\\fBshadermend\\fR COMMAND [FLAGS] [ARGUMENTS]\n"
    ".br\n"
    "\\fBshadermend\\fR \\-\\-help | \\-\\-version | \\-\\-man\\-page\n"
    ".SH DESCRIPTION\n"
    "Shadermend is a Vulkan layer that rewrites shaders around the faults of drivers, as a\n"
    "database of rules directs. This command runs programs under the layer, does the layer's\n"
    "work offline, and helps to find the rule that a program needs.\n"
    ".SH COMMANDS\n";

static const char switches[] =
    ".SH ENVIRONMENT\n"
    "The layer and the command read these. A flag replaces its variable.\n"
    ".TP\n.B SHADERMEND=1\nswitch the installed layer on\n"
    ".TP\n.B SHADERMEND_DISABLE=1\nswitch it off, whatever has switched it on\n";

static const char closing[] =
    ".SH FILES\n"
    ".TP\n.I \\(ti/.config/shadermend/rules.d/*.json\nthe user's rules\n"
    ".TP\n.I /etc/shadermend/rules.d/*.json\nthe machine's rules\n"
    ".TP\n.I \\(ti/.local/state/shadermend/runs/\nthe records of the last runs\n"
    ".SH EXIT STATUS\n"
    "0 when the work is done, 1 for bad input or a failed check, 2 for wrong usage.\n"
    ".SH SEE ALSO\n"
    "The manual, in \\fIshare/doc/shadermend\\fR of the installation.\n";

/* `text` as roff that prints it unchanged, and then `roff` itself. */
static void print_text(const char *text, const char *roff)
{
    static const char *const escapes[128] = {
        ['-'] = "\\-", ['\\'] = "\\e", ['\''] = "\\(aq", ['`'] = "\\(ga", ['"'] = "\\(dq",
    };

    for (const char *c = text; *c; c++) {
        unsigned char byte = (unsigned char)*c;

        if (byte == '.' && (c == text || c[-1] == '\n'))
            fputs("\\&", stdout);
        if (byte < COUNT_OF(escapes) && escapes[byte])
            fputs(escapes[byte], stdout);
        else
            putchar(byte);
    }
    fputs(roff, stdout);
}

static void print_flag(const struct flag *flag)
{
    fputs(".TP\n\\fB", stdout);
    if (flag->letter)
        printf("\\-%c, ", flag->letter);
    fputs("\\-\\-", stdout);
    print_text(flag->name, "\\fR ");
    print_text(flag->value ? flag->value : "", "\n");
    print_text(flag->summary, "\n");
}

static void print_command(const struct command *command)
{
    printf(".SS shadermend %s [FLAGS] ", command->name);
    print_text(command->operands ? command->operands : "", "\n");
    print_text(command->summary, "\n");
    if (command->details) {
        puts(".PP");
        print_text(command->details, "\n");
    }
    flags_each(command, print_flag);
    fputs(".PP\nExample: \\fBshadermend ", stdout);
    print_text(command->example, "\\fR\n");
}

static void print_variable(const struct setting *setting)
{
    printf(".TP\n\\fB%s\\fR=%s", setting->variable, setting->argument ? setting->argument : "1");
    fputs(setting->flag ? " (" : "\n", stdout);
    if (setting->flag)
        print_text(setting->flag, ")\n");
    print_text(setting->summary, "\n");
}

void man_page_print(const struct command *const *commands, size_t count)
{
    fputs(opening, stdout);
    for (size_t i = 0; i < count; i++)
        print_command(commands[i]);
    fputs(switches, stdout);
    for (size_t i = 0; i < SETTING_COUNT; i++)
        if (setting_table[i].variable)
            print_variable(&setting_table[i]);
    fputs(closing, stdout);
}
