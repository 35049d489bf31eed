/* The last word belongs to the loader itself: does an instance get the layer? */
#include "cli/commands/doctor/doctor.h"

#include "base/os.h"
#include "cli/common/devices.h"
#include "cli/common/layer_files.h"

#include <vulkan/vulkan.h>

/* The first loader that reads `library_arch`. An older one takes whichever manifest it meets. */
#define WIDTH_AWARE_LOADER VK_MAKE_API_VERSION(0, 1, 3, 219)

enum trial { TRIAL_LOADED, TRIAL_NOT_LOADED, TRIAL_NO_DEVICE };

/* It makes no device, so the record of the last run stays. */
static enum trial try_loading(struct arena *arena)
{
    const VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO};
    enum trial trial = TRIAL_NO_DEVICE;
    VkInstance instance;
    VkPhysicalDevice device;
    uint32_t count = 1;

    if (vkCreateInstance(&info, NULL, &instance) != VK_SUCCESS)
        return trial;
    if (vkEnumeratePhysicalDevices(instance, &count, &device) >= VK_SUCCESS && count)
        trial = layer_is_active(arena, device) ? TRIAL_LOADED : TRIAL_NOT_LOADED;
    vkDestroyInstance(instance, NULL);
    return trial;
}

static void report_switched_off(struct checkup *checkup, const char *version)
{
    const char *named = os_variable("VK_INSTANCE_LAYERS");

    if (named && strstr(named, LAYER_NAME))
        checkup_find(checkup, FINDING_PROBLEM,
                     "old loader: %s ignores an implicit layer in VK_INSTANCE_LAYERS, and there is "
                     "no explicit manifest",
                     version);
    else
        checkup_find(checkup, FINDING_OK, "the loader loads the layer once it is switched on");
    checkup_advise(checkup, "Type: SHADERMEND=1 COMMAND    In Steam: SHADERMEND=1 %%command%%");
}

static void check_loading(struct checkup *checkup, const char *version)
{
    /* What the layer would say of broken rules, the doctor says itself. */
    os_set_variable("SHADERMEND_LOG", "off");

    enum trial trial = try_loading(checkup->arena);
    if (trial == TRIAL_LOADED) {
        checkup_find(checkup, FINDING_OK, "the layer is switched on, and the loader loads it");
        return;
    }
    if (trial == TRIAL_NO_DEVICE) {
        checkup_find(checkup, FINDING_PROBLEM, "Vulkan finds no driver or no device here");
        checkup_advise(checkup, "To see why, type: VK_LOADER_DEBUG=error,driver shadermend doctor");
        return;
    }
    os_set_variable("SHADERMEND", "1");
    if (try_loading(checkup->arena) == TRIAL_LOADED) {
        report_switched_off(checkup, version);
        return;
    }
    checkup_find(checkup, FINDING_PROBLEM,
                 "the loader does not load the layer, even with SHADERMEND=1");
    checkup_advise(checkup, "To see why, type: VK_LOADER_DEBUG=error,warn,layer shadermend doctor");
}

void doctor_check_loader(struct checkup *checkup)
{
    uint32_t packed = devices_loader_version();
    const char *version = cli_format(checkup->arena, "%u.%u.%u", VK_API_VERSION_MAJOR(packed),
                                     VK_API_VERSION_MINOR(packed), VK_API_VERSION_PATCH(packed));

    if (packed < WIDTH_AWARE_LOADER) {
        checkup_find(checkup, FINDING_PROBLEM,
                     "old loader: %s cannot tell 32-bit layers from 64-bit ones, as 1.3.219 can",
                     version);
        checkup_advise(checkup,
                       "Update it. On Debian and Ubuntu, type: sudo apt install libvulkan1");
        return;
    }
    checkup_find(checkup, FINDING_OK, "Vulkan loader %s", version);
    if (!checkup->problems)
        check_loading(checkup, version);
}
