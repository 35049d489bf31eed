#include "base/os.h"

#include "base/macros.h"
#include "base/path.h"

static const char *folder_in(const char *variable)
{
    const char *path = os_variable(variable);
    return path && path_is_absolute(path) ? path : NULL;
}

/* Only the rules follow a user from machine to machine. */
const char *os_user_folder_variable(enum os_user_folder folder)
{
    return folder == OS_USER_CONFIGURATION ? "APPDATA" : "LOCALAPPDATA";
}

const char *os_user_folder(struct arena *arena, enum os_user_folder folder)
{
    (void)arena;
    return folder_in(os_user_folder_variable(folder));
}

/* For a 32-bit process, the second alone would be "Program Files (x86)". */
const char *os_system_data_folder(void)
{
    const char *folder = folder_in("ProgramW6432");
    return folder ? folder : folder_in("ProgramFiles");
}

/* Not ProgramData, where any user could leave rules for the others. */
os_error os_configuration_folders(struct arena *arena, struct os_listing *listing)
{
    const char *folders[] = {os_system_data_folder(), os_user_folder(arena, OS_USER_CONFIGURATION)};

    *listing = (struct os_listing){arena_allocate(arena, sizeof folders)};
    if (!listing->names)
        return OS_NO_MEMORY;
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        if (folders[i])
            listing->names[listing->count++] = folders[i];
    }
    return 0;
}
