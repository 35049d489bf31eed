#include "cli/common/layer_files.h"

#include "base/os.h"
#include "base/path.h"
#include "cli/common/devices.h"
#include "cli/frame/command.h"

#include <stdlib.h>
#include <string.h>

const char *layer_prefix(struct arena *arena)
{
    const char *program = os_own_path(arena);

    if (!program) {
        cli_error("cannot tell where this program is");
        return NULL;
    }
    const char *above = cli_path(arena, path_folder(arena, program), "..");
    const char *prefix = os_real_path(arena, above);
    return prefix ? prefix : above;
}

static void prepend(struct arena *arena, const char *variable, const char *item)
{
    const char *others = os_variable(variable);
    os_set_variable(variable,
                    others ? cli_format(arena, "%s%c%s", item, OS_PATH_LIST_SEPARATOR, others)
                           : item);
}

/* For a variable of the loader. On Windows that can open a file of any name, but lists a folder
 * only if the ANSI code page can spell its path. */
static const char *search_path_for(struct arena *arena, const char *folder)
{
    struct text files = {.arena = arena};
    struct os_listing listing = {0};

    if (OS_WINDOWS)
        os_list_folder(arena, folder, &listing);
    for (size_t i = 0; i < listing.count; i++)
        text_format(&files, "%s%s", i ? ";" : "", cli_path(arena, folder, "%s", listing.names[i]));
    return listing.count ? cli_string(&files) : folder;
}

/* Loaders before 1.3.296 know no variable for implicit layers. */
static void enable_on_old_loader(struct arena *arena, const char *share, const char *manifests)
{
    const char *folders = os_variable("XDG_DATA_DIRS");

    if (!OS_WINDOWS) {
        /* 1.3.239 takes the last manifest. The default folders must stay, or the system's drivers
         * vanish. The program may bring a loader of its own, so ours does not decide. */
        os_set_variable(
            "XDG_DATA_DIRS",
            cli_format(arena, "%s:%s", folders ? folders : "/usr/local/share:/usr/share", share));
    } else if (devices_loader_version() < FIRST_LOADER_WITH_IMPLICIT_PATHS) {
        prepend(arena, os_variable("VK_LAYER_PATH") ? "VK_LAYER_PATH" : "VK_ADD_LAYER_PATH",
                manifests);
        prepend(arena, "VK_INSTANCE_LAYERS", SHADERMEND_LAYER_NAME);
    }
}

bool layer_enable(struct arena *arena)
{
    const char *prefix = layer_prefix(arena);

    if (!prefix)
        return false;
    const char *share = cli_path(arena, prefix, "share");
    const char *manifests = cli_path(arena, share, LAYER_MANIFEST_FOLDER);
    if (os_path_kind(manifests) != OS_PATH_FOLDER) {
        cli_error("the layer's manifest is missing from %s", manifests);
        return false;
    }
    if (strchr(share, OS_PATH_LIST_SEPARATOR)) {
        cli_error("the Vulkan loader cannot search %s, because its name holds a '%c'", share,
                  OS_PATH_LIST_SEPARATOR);
        return false;
    }
    manifests = search_path_for(arena, manifests);

    /* Another copy may be installed. Of two manifests with one name, current loaders take the first
     * that they find, and they search these variables first. The one replaces the other, even if it
     * is empty. */
    prepend(arena,
            getenv("VK_IMPLICIT_LAYER_PATH") ? "VK_IMPLICIT_LAYER_PATH"
                                             : "VK_ADD_IMPLICIT_LAYER_PATH",
            manifests);
    enable_on_old_loader(arena, share, manifests);
    os_set_variable("SHADERMEND", "1");
    return true;
}

const char *layer_launch_option(struct arena *arena, bool is_live)
{
    if (!OS_WINDOWS)
        return is_live ? "SHADERMEND=1 SHADERMEND_LIVE=1 %command%" : "SHADERMEND=1 %command%";

    const char *program = os_own_path(arena);
    return cli_format(arena, "\"%s\" run %s-- %%command%%", program ? program : "shadermend.exe",
                      is_live ? "--live " : "");
}

static bool holds_ours(const VkLayerProperties *layers, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (!strcmp(layers[i].layerName, SHADERMEND_LAYER_NAME))
            return true;
    return false;
}

bool layer_is_installed(struct arena *arena)
{
    uint32_t count = 0;

    vkEnumerateInstanceLayerProperties(&count, NULL);
    VkLayerProperties *layers = cli_allocate(arena, count, sizeof *layers);
    vkEnumerateInstanceLayerProperties(&count, layers);
    return holds_ours(layers, count);
}

/* A physical device's layers are those that are active in its instance. */
bool layer_is_active(struct arena *arena, VkPhysicalDevice device)
{
    uint32_t count = 0;

    vkEnumerateDeviceLayerProperties(device, &count, NULL);
    VkLayerProperties *layers = cli_allocate(arena, count, sizeof *layers);
    vkEnumerateDeviceLayerProperties(device, &count, layers);
    return holds_ours(layers, count);
}
