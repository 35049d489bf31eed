#include "cli/commands/doctor/doctor.h"

#include <stdio.h>

static void PRINTF_LIKE(3, 0)
    print_line(struct arena *arena, const char *label, const char *format, va_list arguments)
{
    struct text line = {.arena = arena};

    text_vformat(&line, format, arguments);
    printf("%-9s%s\n", label, cli_printable(arena, cli_string(&line)));
    fflush(stdout);
}

void checkup_find(struct checkup *checkup, enum finding finding, const char *format, ...)
{
    static const char *const labels[] = {
        [FINDING_OK] = "ok",
        [FINDING_NOTE] = "note",
        [FINDING_PROBLEM] = "PROBLEM",
    };
    va_list arguments;

    va_start(arguments, format);
    print_line(checkup->arena, labels[finding], format, arguments);
    va_end(arguments);
    checkup->problems += finding == FINDING_PROBLEM;
}

void checkup_advise(struct checkup *checkup, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    print_line(checkup->arena, "", format, arguments);
    va_end(arguments);
}
