/* Checks the loader's version, and creates an instance to see whether the loader loads the
 * layer. */
#include "cli/commands/doctor/doctor.h"

#include "base/os.h"
#include "cli/common/devices.h"
#include "cli/common/layer_files.h"
#include "cli/frame/shell.h"

#include <vulkan/vulkan.h>

/* The first loader that reads `library_arch`. An older one takes whichever manifest it meets. */
#define WIDTH_AWARE_LOADER VK_MAKE_API_VERSION(0, 1, 3, 219)

enum load_result { LOAD_WITH_LAYER, LOAD_WITHOUT_LAYER, LOAD_NO_DEVICE };

/* It makes no device, so the record of the last run stays. */
static enum load_result try_loading(struct arena *arena)
{
    const VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO};
    enum load_result result = LOAD_NO_DEVICE;
    VkInstance instance;
    VkPhysicalDevice device;
    uint32_t count = 1;

    if (vkCreateInstance(&info, NULL, &instance) != VK_SUCCESS)
        return result;
    if (vkEnumeratePhysicalDevices(instance, &count, &device) >= VK_SUCCESS && count)
        result = layer_is_active(arena, device) ? LOAD_WITH_LAYER : LOAD_WITHOUT_LAYER;
    vkDestroyInstance(instance, NULL);
    return result;
}

static void report_switched_off(struct doctor *doctor, const char *version)
{
    const char *named = os_variable("VK_INSTANCE_LAYERS");

    if (named && strstr(named, SHADERMEND_LAYER_NAME))
        doctor_report(
            doctor, SEVERITY_PROBLEM,
            "old loader: %s ignores an implicit layer in VK_INSTANCE_LAYERS, and there is "
            "no explicit manifest",
            version);
    else
        doctor_report(doctor, SEVERITY_OK, "the loader loads the layer once it is switched on");
    doctor_advise(doctor, "Type: %s    In Steam: %s",
                  OS_WINDOWS ? "shadermend enable GAME.exe" : "SHADERMEND=1 COMMAND",
                  layer_launch_option(doctor->arena, false));
}

static void check_loading(struct doctor *doctor, const char *version)
{
    /* The layer would log broken rules, which doctor reports separately. */
    os_set_variable("SHADERMEND_LOG", "off");

    enum load_result result = try_loading(doctor->arena);
    if (result == LOAD_WITH_LAYER) {
        doctor_report(doctor, SEVERITY_OK, "the layer is switched on, and the loader loads it");
        return;
    }
    if (result == LOAD_NO_DEVICE) {
        doctor_report(doctor, SEVERITY_PROBLEM, "Vulkan finds no driver or no device here");
        doctor_advise(doctor, "To see why, type: %s",
                      SHELL_RUN_WITH("VK_LOADER_DEBUG=error,driver", "shadermend doctor"));
        return;
    }
    os_set_variable("SHADERMEND", "1");
    if (try_loading(doctor->arena) == LOAD_WITH_LAYER) {
        report_switched_off(doctor, version);
        return;
    }
    if (os_is_elevated() && !doctor->serves_administrators) {
        doctor_report(doctor, SEVERITY_PROBLEM,
                      "this prompt runs as administrator, so the loader does not load the layer");
        doctor_advise(doctor, "Try an ordinary prompt, or type: shadermend install --all-users");
        return;
    }
    doctor_report(doctor, SEVERITY_PROBLEM,
                  "the loader does not load the layer, even with SHADERMEND=1");
    doctor_advise(doctor, "To see why, type: %s",
                  SHELL_RUN_WITH("VK_LOADER_DEBUG=error,warn,layer", "shadermend doctor"));
}

void doctor_check_loader(struct doctor *doctor)
{
    uint32_t packed = devices_loader_version();
    const char *version = cli_format(doctor->arena, "%u.%u.%u", VK_API_VERSION_MAJOR(packed),
                                     VK_API_VERSION_MINOR(packed), VK_API_VERSION_PATCH(packed));

    if (packed < WIDTH_AWARE_LOADER) {
        doctor_report(doctor, SEVERITY_PROBLEM,
                      "old loader: %s cannot tell 32-bit layers from 64-bit ones, as 1.3.219 can",
                      version);
        doctor_advise(doctor, "Update it. %s",
                      OS_WINDOWS ? "It comes with the graphics driver"
                                 : "On Debian and Ubuntu, type: sudo apt install libvulkan1");
        return;
    }
    doctor_report(doctor, SEVERITY_OK, "Vulkan loader %s", version);
    if (!doctor->problems)
        check_loading(doctor, version);
}
