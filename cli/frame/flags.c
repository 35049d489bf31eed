#include "cli/frame/flags.h"

#include "base/os.h"
#include "cli/frame/shell.h"

#include <stdio.h>
#include <string.h>

enum { SUMMARY_COLUMN = 26 };

static const enum shared_flags setting_groups[SETTING_COUNT] = {
    [SETTING_PASSES] = FLAGS_CHOICE,      [SETTING_SKIP] = FLAGS_CHOICE,
    [SETTING_ONLY] = FLAGS_CHOICE,        [SETTING_DATABASE] = FLAGS_DATABASE,
    [SETTING_AS_DRIVER] = FLAGS_IDENTITY, [SETTING_AS_APP] = FLAGS_IDENTITY,
    [SETTING_DUMP] = FLAGS_RESULTS,       [SETTING_REPLACE] = FLAGS_REPLACE,
    [SETTING_VALIDATE] = FLAGS_RESULTS,   [SETTING_LOG] = FLAGS_LOG,
    [SETTING_LOG_FILE] = FLAGS_LOG,       [SETTING_LIVE] = FLAGS_RUNNING,
    [SETTING_WATCH] = FLAGS_RUNNING,
};

static const struct flag help_flag = {"help", NULL, "show this text", 'h'};

/* A flag of the command, and where its values go. */
struct slot {
    struct flag flag;
    struct flag_values *values;
};

struct reader {
    struct invocation *call;
    struct slot slots[COMMAND_FLAG_LIMIT + SETTING_COUNT + 1];
    size_t slot_count;
    struct flag_values setting_values[SETTING_COUNT], help;
    char **next, **end;
};

static void list_slots(struct reader *reader, unsigned shared_flags)
{
    const struct command *command = reader->call->command;
    struct slot *slot = reader->slots;

    for (size_t i = 0; i < COMMAND_FLAG_LIMIT && command->flags[i].name; i++)
        *slot++ = (struct slot){command->flags[i], &reader->call->values[i]};
    for (size_t i = 0; i < SETTING_COUNT; i++) {
        const struct setting *setting = &setting_table[i];

        /* A subcommand that starts a program hands settings on through variables, so it lacks the
         * flags that have none. */
        if (shared_flags & setting_groups[i] && (setting->variable || !command->takes_command))
            *slot++ =
                (struct slot){{setting->flag + strlen("--"), setting->argument, setting->summary},
                              &reader->setting_values[i]};
    }
    *slot++ = (struct slot){help_flag, &reader->help};
    reader->slot_count = (size_t)(slot - reader->slots);
}

static bool spells_name(const char *word, const char *name, const char **attached)
{
    if (!name || strncmp(word, name, strlen(name)) != 0)
        return false;
    const char *rest = word + strlen(name);
    *attached = *rest == '=' ? rest + 1 : NULL;
    return !*rest || *attached;
}

/* Whether `argument` is this flag. `*attached` gets the VALUE of --name=VALUE or -nVALUE. */
static bool spells(const char *argument, const struct flag *flag, const char **attached)
{
    if (argument[1] == '-')
        return spells_name(argument + 2, flag->name, attached) ||
               spells_name(argument + 2, flag->alias, attached);
    *attached = argument[2] ? argument + 2 : NULL;
    return argument[1] == flag->letter;
}

static bool take_value(struct reader *reader, const struct slot *slot, const char *value)
{
    struct flag_values *values = slot->values;

    if (!slot->flag.value && value) {
        cli_usage_error(reader->call, "--%s takes no value", slot->flag.name);
        return false;
    }
    if (!slot->flag.value)
        value = "1";
    if (!value && reader->next < reader->end && strncmp(*reader->next, "--", 2) != 0)
        value = *reader->next++;
    if (!value) {
        cli_usage_error(reader->call, "--%s needs a value: %s", slot->flag.name, slot->flag.value);
        return false;
    }
    if (!values->items)
        values->items = cli_allocate(reader->call->arena, (size_t)(reader->end - reader->next) + 1,
                                     sizeof *values->items);
    values->items[values->count++] = value;
    return true;
}

static bool read_flag(struct reader *reader, const char *argument)
{
    for (size_t i = 0; i < reader->slot_count; i++) {
        const char *attached;
        if (spells(argument, &reader->slots[i].flag, &attached))
            return take_value(reader, &reader->slots[i], attached);
    }
    cli_usage_error(reader->call, "unknown flag '%s'", argument);
    return false;
}

static bool read_arguments(struct reader *reader)
{
    struct invocation *call = reader->call;

    while (reader->next < reader->end) {
        const char *argument = *reader->next++;

        if (!strcmp(argument, "--"))
            break;
        if (argument[0] == '-' && argument[1]) {
            if (!read_flag(reader, argument))
                return false;
            continue;
        }
        call->operands[call->operand_count++] = argument;
        if (call->command->takes_command && !call->command->has_verbs)
            break;
    }
    call->operands_before_dashes = call->operand_count;
    while (reader->next < reader->end)
        call->operands[call->operand_count++] = *reader->next++;
    return true;
}

static void expand_operands(struct invocation *call)
{
    struct os_listing *words = cli_allocate(call->arena, call->operand_count, sizeof *words);
    size_t count = 0;

    for (size_t i = 0; i < call->operand_count; i++) {
        words[i] = shell_expand(call->arena, call->operands[i]);
        count += words[i].count;
    }
    const char **next = call->operands = cli_allocate(call->arena, count + 1, sizeof *next);
    for (size_t i = 0; i < call->operand_count; next += words[i++].count)
        memcpy(next, words[i].names, words[i].count * sizeof *next);
    call->operand_count = call->operands_before_dashes = count;
}

static bool has_right_operand_count(const struct invocation *call)
{
    const struct command *command = call->command;

    if (call->operand_count < (size_t)command->least_operands) {
        cli_usage_error(call, "%s needs %s", command->name, command->operands);
        return false;
    }
    if (command->most_operands != OPERANDS_UNLIMITED &&
        call->operand_count > (size_t)command->most_operands) {
        cli_usage_error(call, "unexpected argument '%s'", call->operands[command->most_operands]);
        return false;
    }
    return true;
}

static void pass_on_to_children(struct arena *arena, const struct setting *setting,
                                const char *value)
{
    /* A program that `run` starts may change its folder before the layer loads. */
    if (value && setting->is_path)
        value = cli_checked(setting_absolute_paths(arena, setting, value));
    /* An empty variable counts as unset, so an empty list has to be written in another way. */
    if (value && !*value && setting->separator)
        value = cli_format(arena, "%c", setting->separator);
    os_set_variable(setting->variable, value);
}

static bool apply_settings(const struct reader *reader)
{
    struct invocation *call = reader->call;

    if (call->command->reads_settings_file)
        settings_read(call->settings, (struct application_settings){0});
    else if (call->command->shared_flags)
        settings_from_environment(call->settings);
    for (enum setting_id id = 0; id < SETTING_COUNT; id++) {
        const struct setting *setting = &setting_table[id];
        struct flag_values values = reader->setting_values[id];
        struct failure why;

        for (size_t i = 0; i < values.count; i++) {
            if (!settings_set(call->settings, id, values.items[i], &why)) {
                cli_usage_error(call, "%s: %s", setting->flag, why.message);
                return false;
            }
        }
        if (values.count && setting->variable)
            pass_on_to_children(call->arena, setting, call->settings->values[id]);
    }
    return true;
}

enum flags_outcome flags_read(struct invocation *call, char **arguments, size_t count)
{
    struct reader reader = {.call = call, .next = arguments, .end = arguments + count};

    call->operands = cli_allocate(call->arena, count + 1, sizeof *call->operands);
    list_slots(&reader, call->command->shared_flags);
    if (!read_arguments(&reader))
        return FLAGS_WRONG;
    if (reader.help.count)
        return FLAGS_ASK_FOR_HELP;
    if (OS_WINDOWS && !call->command->takes_command)
        expand_operands(call);
    return has_right_operand_count(call) && apply_settings(&reader) ? FLAGS_READ : FLAGS_WRONG;
}

void flags_each(const struct command *command, void (*visit)(const struct flag *))
{
    struct reader reader = {.call = &(struct invocation){.command = command}};

    list_slots(&reader, command->shared_flags & ~command->unlisted_flags);
    for (size_t i = 0; i < reader.slot_count; i++)
        visit(&reader.slots[i].flag);
}

static void print_flag(const struct flag *flag)
{
    int width = flag->letter ? printf("  -%c, ", flag->letter) : printf("  ");

    width += printf("--%s %s", flag->name, flag->value ? flag->value : "");
    printf("%*s%s\n", MAX(SUMMARY_COLUMN - width, 1), "", flag->summary);
}

void flags_print_help(const struct command *command)
{
    printf("shadermend %s: %s\n\n", command->name, command->summary);
    printf("Usage: shadermend %s [FLAGS]", command->name);
    printf(command->operands ? " %s\n" : "\n", command->operands);
    if (command->details)
        printf("\n%s\n", command->details);
    printf("\nFlags:\n");
    flags_each(command, print_flag);
    printf("\nExample:\n  shadermend %s\n", command->example);
}
