#include "cli/commands/doctor/doctor.h"

#include <stdio.h>

static void PRINTF_LIKE(3, 0)
    print_line(struct arena *arena, const char *label, const char *format, va_list arguments)
{

    const char *line = cli_vformat(arena, format, arguments);
    printf("%-9s%s\n", label, cli_printable(arena, line));
    fflush(stdout);
}

void doctor_report(struct doctor *doctor, enum severity severity, const char *format, ...)
{
    static const char *const labels[] = {
        [SEVERITY_OK] = "ok",
        [SEVERITY_NOTE] = "note",
        [SEVERITY_PROBLEM] = "PROBLEM",
    };
    va_list arguments;

    va_start(arguments, format);
    print_line(doctor->arena, labels[severity], format, arguments);
    va_end(arguments);
    doctor->problems += severity == SEVERITY_PROBLEM;
}

void doctor_advise(struct doctor *doctor, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    print_line(doctor->arena, "", format, arguments);
    va_end(arguments);
}
