#include "cli/frame/command.h"
#include "passes/registry.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* What may follow "NAME=", or NULL. */
static const char *parameter_form(struct arena *arena, const struct pass_parameter *parameter)
{
    struct text form = {.arena = arena};

    switch (parameter->kind) {
    case PASS_PARAMETER_NONE:
        return NULL;
    case PASS_PARAMETER_NUMBER:
        text_format(&form, "%" PRIu32 "..%" PRIu32, parameter->least, parameter->most);
        break;
    case PASS_PARAMETER_CHOICES:
        for (size_t i = 0; i < pass_choice_count(parameter); i++)
            text_format(&form, "%s%s", i ? "+" : "", parameter->choices[i]);
        for (size_t i = 0; i < PASS_SIZE_LIMIT && parameter->sizes[i]; i++)
            text_format(&form, "+%s:N", parameter->sizes[i]);
        break;
    case PASS_PARAMETER_TEXT:
        text_format(&form, "TEXT");
        break;
    case PASS_PARAMETER_INSTRUCTIONS:
        text_format(&form, "INSTRUCTIONS");
        break;
    }
    return cli_string(&form);
}

static void put_pass(struct json_writer *json, const struct pass *pass)
{
    const char *form = parameter_form(json->arena, &pass->parameter);

    json_open_object(json, NULL);
    json_put_string(json, "name", pass->name);
    json_put_string(json, "class", pass_class_names[pass->class]);
    json_put_string(json, "summary", pass->summary);
    json_put_bool(json, "safe", pass_is_safe(pass));
    json_open_list(json, "features");
    for (size_t i = 0; i < PASS_FEATURE_LIMIT && pass->features[i]; i++)
        json_put_string(json, NULL, pass->features[i]);
    json_close(json);
    if (form) {
        json_open_object(json, "parameter");
        json_put_string(json, "values", form);
        json_put_string(json, "summary", pass->parameter.summary);
        json_put_string(json, "default", pass->parameter.fallback);
        if (pass->parameter.in_safe)
            json_put_string(json, "in_safe", pass->parameter.in_safe);
        json_close(json);
    }
    json_close(json);
}

static void print_json(struct arena *arena)
{
    struct json_writer json = {arena};

    json_open_list(&json, NULL);
    for (unsigned i = 0; i < pass_count; i++)
        put_pass(&json, pass_registry[i]);
    fputs(cli_json(&json), stdout);
}

static void print_table(struct arena *arena)
{
    int width = 0;

    for (unsigned i = 0; i < pass_count; i++)
        width = MAX(width, (int)strlen(pass_registry[i]->name));
    for (unsigned i = 0; i < pass_count; i++) {
        const struct pass *pass = pass_registry[i];
        const char *form = parameter_form(arena, &pass->parameter);

        printf("%-*s  %-8s  %-4s  %s", width, pass->name, pass_class_names[pass->class],
               pass_is_safe(pass) ? "safe" : "", pass->summary);
        if (form)
            printf(" Takes =%s", form);
        if (form && pass->parameter.fallback)
            printf(" (default %s)", pass->parameter.fallback);
        puts(form ? "." : "");
    }
}

static enum exit_status list_passes(struct invocation *call)
{
    if (cli_flag(call, "json"))
        print_json(call->arena);
    else
        print_table(call->arena);
    return EXIT_DONE;
}

const struct command command_passes = {
    .name = "passes",
    .summary = "list the passes, in the order in which they run",
    .details = "Each line gives the name, the class, whether the group 'safe' holds the pass, and\n"
               "what it does.",
    .example = "passes --json",
    .flags = {{"json", NULL, "print JSON, which also describes each parameter"}},
    .run = list_passes,
};
