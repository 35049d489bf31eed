#include "cli/common/layer_files.h"

#include "base/os.h"
#include "base/path.h"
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

static void prepend_folder(struct arena *arena, const char *variable, const char *folder)
{
    const char *others = os_variable(variable);
    os_set_variable(variable, others ? cli_format(arena, "%s:%s", folder, others) : folder);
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

    /* Another copy may be installed. Of two manifests with one name, current loaders take the first
     * that they find, and they search these variables first. The one replaces the other, even if it
     * is empty. */
    prepend_folder(arena,
                   getenv("VK_IMPLICIT_LAYER_PATH") ? "VK_IMPLICIT_LAYER_PATH"
                                                    : "VK_ADD_IMPLICIT_LAYER_PATH",
                   manifests);

    /* Loaders before 1.3.296 know neither variable, and 1.3.239 takes the last. The default folders
     * must stay, or the system's drivers vanish. */
    const char *folders = os_variable("XDG_DATA_DIRS");
    os_set_variable(
        "XDG_DATA_DIRS",
        cli_format(arena, "%s:%s", folders ? folders : "/usr/local/share:/usr/share", share));
    os_set_variable("SHADERMEND", "1");
    return true;
}

/* A physical device's layers are those that are active in its instance. */
bool layer_is_active(struct arena *arena, VkPhysicalDevice device)
{
    uint32_t count = 0;

    vkEnumerateDeviceLayerProperties(device, &count, NULL);
    VkLayerProperties *layers = cli_allocate(arena, count, sizeof *layers);
    vkEnumerateDeviceLayerProperties(device, &count, layers);
    for (uint32_t i = 0; i < count; i++)
        if (!strcmp(layers[i].layerName, LAYER_NAME))
            return true;
    return false;
}
