#include "base/os.h"
#include "base/path.h"
#include "cli/common/enabled_programs.h"

#include <stdio.h>

static enum exit_status disable(struct invocation *call)
{
    struct arena *arena = call->arena;
    const char *program = call->operands[0];
    struct installation place;
    enum exit_status status = installation_locate(call, &place);

    if (status != EXIT_DONE)
        return status;

    struct strings before, after = {0};
    const char *fault = enabled_programs_read(&place, &before);
    if (fault)
        return cli_error("%s", fault);

    struct strings spellings = enabled_programs_spellings(arena, program);
    uint64_t identity = os_file_identity(program);
    for (size_t i = 0; i < before.count; i++) {
        const char *each = before.items[i];

        if (path_compare(spellings.items[0], each) &&
            (!identity || os_file_identity(each) != identity))
            strings_add(arena, &after, each);
    }
    if (after.count == before.count)
        return cli_error("%s is not enabled for %s; 'shadermend doctor' lists those that are",
                         program, place.is_for_all_users ? "all users" : "this user");
    if (!enabled_programs_write(&place, after))
        return EXIT_FAILED;
    printf("The layer is off for %s\n", cli_printable(arena, spellings.items[0]));
    return EXIT_DONE;
}

const struct command command_disable = {
    .name = "disable",
    .summary = "undo enable for one program",
    .operands = "PROGRAM",
    .example = "disable games/skyfall/skyfall",
    .least_operands = 1,
    .most_operands = 1,
    .flags = {{"all-users", NULL, "if it was enabled for every user"}},
    .run = disable,
};
