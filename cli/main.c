#include "audit/device/device.h"
#include "base/os.h"
#include "cli/frame/command.h"
#include "cli/frame/flags.h"
#include "cli/frame/man_page.h"

#include <stdio.h>
#include <string.h>

extern const struct command command_run;
extern const struct command command_audit;
extern const struct command command_hunt;
extern const struct command command_rewrite;
extern const struct command command_compile;
extern const struct command command_reflect;
extern const struct command command_diff;
extern const struct command command_show;
extern const struct command command_explain;
extern const struct command command_check;
extern const struct command command_passes;
extern const struct command command_probe;
extern const struct command command_bisect;
extern const struct command command_report;
extern const struct command command_doctor;
extern const struct command command_install;
extern const struct command command_uninstall;
extern const struct command command_enable;
extern const struct command command_disable;

/* In the order of --help: switching on, finding a fault, rules, and single shaders. */
static const struct command *const commands[] = {
    &command_run,     &command_install, &command_uninstall, &command_enable,  &command_disable,
    &command_doctor,  &command_audit,   &command_report,    &command_bisect,  &command_hunt,
    &command_probe,   &command_explain, &command_check,     &command_passes,  &command_show,
    &command_rewrite, &command_diff,    &command_compile,   &command_reflect,
};

static void print_overview(FILE *stream)
{
    fputs("Shadermend mends Vulkan shaders on their way to the driver. A pass is one rewrite of\n"
          "a shader, and rules say which passes each driver and program get.\n\n"
          "Usage: shadermend COMMAND [FLAGS] [ARGUMENTS]\n"
          "       shadermend COMMAND --help\n"
          "       shadermend --version | --man-page\n\n"
          "Commands:\n",
          stream);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        fprintf(stream, "  %-11s%s\n", commands[i]->name, commands[i]->summary);
    fputs("\nExit status: 0 done, 1 bad input or a failed check, 2 wrong usage.\n", stream);
}

static enum exit_status invoke(const struct command *command, char **arguments, size_t count)
{
    struct arena arena = {0};
    struct settings settings;
    struct invocation call = {.command = command, .arena = &arena, .settings = &settings};
    enum exit_status status = EXIT_DONE;

    settings_init(&settings);
    switch (flags_read(&call, arguments, count)) {
    case FLAGS_READ:
        status = command->run(&call);
        break;
    case FLAGS_ASK_FOR_HELP:
        flags_print_help(command);
        break;
    case FLAGS_WRONG:
        status = EXIT_USAGE;
        break;
    }
    settings_free(&settings);
    arena_free(&arena);
    return status;
}

static enum exit_status dispatch(char **arguments, size_t count)
{
    if (!count) {
        print_overview(stderr);
        return EXIT_USAGE;
    }
    const char *name = arguments[0];
    if (!strcmp(name, "--version")) {
        puts("shadermend " SHADERMEND_VERSION);
        return EXIT_DONE;
    }
    if (!strcmp(name, AUDIT_DEVICE_ARGUMENT))
        return audit_device_serve() ? cli_error("%s is for 'shadermend audit' alone", name)
                                    : EXIT_DONE;
    if (!strcmp(name, "--man-page")) {
        man_page_print(commands, COUNT_OF(commands));
        return EXIT_DONE;
    }
    if (!strcmp(name, "help") && count > 1 && *arguments[1] != '-')
        return dispatch((char *[]){arguments[1], "--help"}, 2);
    if (!strcmp(name, "--help") || !strcmp(name, "-h") || !strcmp(name, "help")) {
        print_overview(stdout);
        return EXIT_DONE;
    }
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (!strcmp(commands[i]->name, name))
            return invoke(commands[i], arguments + 1, count - 1);
    cli_error("unknown command '%s'; see 'shadermend --help'", name);
    return EXIT_USAGE;
}

int main(int argc, char **argv)
{
    os_error error = os_start_program(&argc, &argv);
    enum exit_status status = error ? cli_error("cannot start: %s", os_error_text(error))
                                    : dispatch(argv + 1, (size_t)MAX(argc - 1, 0));

    if (fflush(stdout) || ferror(stdout))
        status = cli_error("cannot write to standard output");
    return (int)status;
}
