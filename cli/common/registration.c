#include "cli/common/registration.h"

#include "base/path.h"

#include <string.h>

#define UNDER_SOFTWARE "\\Khronos\\Vulkan\\ImplicitLayers"
#define KEY "Software" UNDER_SOFTWARE

const struct os_key registration_keys[] = {{true, 64, KEY}, {true, 32, KEY}, {false, 64, KEY}};

const char *registration_key_name(struct arena *arena, struct os_key key)
{
    return cli_format(arena, "%s\\Software%s" UNDER_SOFTWARE,
                      key.is_for_all_users ? "HKLM" : "HKCU",
                      key.width == 32 ? "\\WOW6432Node" : "");
}

static bool check(struct arena *arena, struct os_key key, os_error error)
{
    if (error)
        cli_error("cannot change %s: %s", registration_key_name(arena, key), os_error_text(error));
    return !error;
}

/* The loader reads a value's name in the ANSI code page, and then takes it for UTF-8. The file's
 * own name must stay, for its ending. */
static const char *spell_for_loader(struct arena *arena, const char *manifest)
{
    const char *folder = os_ascii_path(arena, cli_checked(path_folder(arena, manifest)));

    if (folder)
        return cli_path(arena, folder, "%s", path_base_name(manifest));
    cli_error("the Vulkan loader cannot read %s, whose path is not ASCII and has no short form; "
              "install with --all-users instead",
              manifest);
    return NULL;
}

bool registration_add(struct arena *arena, bool is_for_all_users, unsigned width,
                      const char *manifest)
{
    const char *name = OS_WINDOWS ? spell_for_loader(arena, manifest) : manifest;
    bool done = name && registration_remove(arena, is_for_all_users, manifest);

    for (size_t i = 0; OS_WINDOWS && done && i < REGISTRATION_KEY_COUNT; i++) {
        struct os_key key = registration_keys[i];

        if (key.is_for_all_users == is_for_all_users &&
            (!is_for_all_users || !width || key.width == width))
            done = check(arena, key, os_registry_set(key, (struct os_value){name}));
    }
    return done;
}

static bool names_manifest(const char *value, const char *manifest)
{
    uint64_t identity = os_file_identity(value);

    return !path_compare(path_base_name(value), path_base_name(manifest)) &&
           (!identity || identity == os_file_identity(manifest));
}

bool registration_remove(struct arena *arena, bool is_for_all_users, const char *manifest)
{
    bool done = true;

    for (size_t i = 0; i < REGISTRATION_KEY_COUNT; i++) {
        struct os_key key = registration_keys[i];
        struct os_values values = {0};

        if (key.is_for_all_users == is_for_all_users)
            os_registry_list(arena, key, &values);
        for (size_t k = 0; k < values.count; k++) {
            if (names_manifest(values.items[k].name, manifest))
                done &= check(arena, key, os_registry_remove(key, values.items[k].name));
        }
    }
    return done;
}
