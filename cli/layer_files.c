#include "cli/layer_files.h"

#include "base/os.h"
#include "cli/command.h"

#include <string.h>

const char *layer_prefix(struct arena *arena)
{
    const char *program = os_own_path(arena);
    const char *name = program ? strrchr(program, '/') : NULL;

    if (!name) {
        cli_error("cannot tell where this program is");
        return NULL;
    }
    const char *above = cli_format(arena, "%.*s/..", (int)(name - program), program);
    const char *prefix = os_real_path(arena, above);
    return prefix ? prefix : above;
}

bool layer_enable(struct arena *arena)
{
    const char *prefix = layer_prefix(arena);

    if (!prefix)
        return false;
    const char *share = cli_format(arena, "%s/share", prefix);
    if (os_path_kind(cli_format(arena, "%s/vulkan/implicit_layer.d", share)) != OS_PATH_FOLDER) {
        cli_error("the layer's manifest is missing from %s/vulkan/implicit_layer.d", share);
        return false;
    }
    if (strchr(share, ':')) {
        cli_error("the Vulkan loader cannot search %s, because its name holds a ':'", share);
        return false;
    }
    /* Loader 1.3.239 finds implicit layers through the XDG variables alone. The defaults must stay,
     * or the system's drivers vanish. */
    const char *folders = os_variable("XDG_DATA_DIRS");
    os_set_variable("XDG_DATA_DIRS", cli_format(arena, "%s:%s", share,
                                                folders ? folders : "/usr/local/share:/usr/share"));
    os_set_variable("SHADERMEND", "1");
    return true;
}
