/* What Android 10's libvulkan takes from the rest of the platform. Its own includes find empty
 * files. There are no linker namespaces and no APKs: LAYER_PATH stands for an app's folder of
 * libraries. */
#pragma once

extern "C" {
#include <android/log.h>
#include <sys/system_properties.h>
}

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <memory>
#include <sstream>
#include <string>
#include <vector>

/* --- Logging and tracing --- */

#define LOG_TAG "vulkan"
#define LOG_PRI __android_log_print
#define ALOGV(...) ((void)0)
#define ALOGD(...) LOG_PRI(ANDROID_LOG_DEBUG, LOG_TAG, __VA_ARGS__)
#define ALOGI(...) LOG_PRI(ANDROID_LOG_INFO, LOG_TAG, __VA_ARGS__)
#define ALOGW(...) LOG_PRI(ANDROID_LOG_WARN, LOG_TAG, __VA_ARGS__)
#define ALOGE(...) LOG_PRI(ANDROID_LOG_ERROR, LOG_TAG, __VA_ARGS__)
#define ALOGW_IF(condition, ...) ((condition) && ALOGW(__VA_ARGS__))
#define LOG_ALWAYS_FATAL(...) (LOG_PRI(ANDROID_LOG_FATAL, LOG_TAG, __VA_ARGS__), abort())
#define ALOG_ASSERT(condition, ...) ((condition) ? (void)0 : LOG_ALWAYS_FATAL(#condition))
#define ATRACE_CALL()
#define ATRACE_BEGIN(name)
#define ATRACE_END()

/* A function that does nothing, whatever it is given. */
#define ALWAYS(result, name)                                                                       \
    template <typename... Arguments> static auto name(Arguments...)                                \
    {                                                                                              \
        return result;                                                                             \
    }

using nsecs_t = int64_t;
ALWAYS(0, systemTime)

/* --- Properties --- */

#define PROPERTY_VALUE_MAX PROP_VALUE_MAX

inline int property_get(const char *name, char *value, const char *)
{
    return __system_property_get(name, value);
}

ALWAYS(false, property_get_bool)
ALWAYS(0, property_list)

/* --- Libraries and archives --- */

struct android_namespace_t;

struct android_dlextinfo {
    uint64_t flags;
    android_namespace_t *library_namespace;
};

struct ZipEntry {
    int method, offset;
};

struct ZipString {
    ZipString(const char * = nullptr)
    {
    }
    const uint8_t *name;
    uint16_t name_length;
};

using ZipArchiveHandle = void *;
enum { ANDROID_DLEXT_USE_NAMESPACE, kCompressStored, PAGE_SIZE = 4096 };

ALWAYS(nullptr, android_dlopen_ext)
ALWAYS(nullptr, OpenNativeLibraryInNamespace)
ALWAYS(-1, OpenArchive)
ALWAYS(-1, StartIteration)
ALWAYS(-1, Next)
ALWAYS(0, EndIteration)
ALWAYS(0, CloseArchive)

/* --- Hardware modules --- */

#define HARDWARE_DEVICE_TAG 0
#define HARDWARE_DEVICE_API_VERSION_2(major, minor, header) 0
#define HAL_MODULE_INFO_SYM_AS_STR "HMI"

using buffer_handle_t = const void *;

struct hw_module_t {
    const char *id;
    struct hw_module_methods_t *methods;
    void *dso;
};

struct hw_device_t {
    uint32_t tag, version;
    hw_module_t *module;
    int (*close)(hw_device_t *);
};

struct hw_module_methods_t {
    int (*open)(const hw_module_t *, const char *, hw_device_t **);
};

int hw_get_module(const char *id, const hw_module_t **module);

namespace android
{

template <typename Item> struct Vector : std::vector<Item> {
    Item *editArray()
    {
        return this->data();
    }
};

ALWAYS((void *)nullptr, NativeBridgeGetTrampoline)
ALWAYS(0, NativeLoaderFreeErrorMessage)

inline bool CloseNativeLibrary(void *library, bool, char **)
{
    return !dlclose(library);
}

struct GraphicsEnv {
    enum class Api { API_VK };
    enum class Driver { VULKAN, VULKAN_UPDATED };
    enum class Stats { CPU_VULKAN_IN_USE };

    ALWAYS(GraphicsEnv(), getInstance)
    ALWAYS((android_namespace_t *)nullptr, getAppNamespace)
    ALWAYS((android_namespace_t *)nullptr, getDriverNamespace)
    ALWAYS(0, setDriverToLoad)
    ALWAYS(0, setDriverLoaded)
    ALWAYS(0, setTargetStats)
    ALWAYS(std::string(getenv("LAYER_PATH") ?: ""), getLayerPaths)
    ALWAYS(std::string(getenv("gpu_debug_layers") ?: ""), getDebugLayers)
};

namespace base
{

ALWAYS(true, WaitForPropertyCreation)
ALWAYS(false, GetBoolProperty)

inline bool StartsWith(const std::string &text, const std::string &start)
{
    return text.rfind(start, 0) == 0;
}

inline bool EndsWith(const std::string &text, const std::string &end)
{
    return text.size() >= end.size() && text.substr(text.size() - end.size()) == end;
}

inline std::vector<std::string> Split(const std::string &text, const char *separator)
{
    std::istringstream stream(text);
    std::vector<std::string> items;

    for (std::string item; std::getline(stream, item, *separator);)
        items.push_back(item);
    return items;
}

} // namespace base

namespace hardware::configstore::V1_0
{

struct ISurfaceFlingerConfigs {
    void hasHDRDisplay();
};

template <typename Interface, auto member> bool getBool(bool otherwise)
{
    return otherwise;
}

} // namespace hardware::configstore::V1_0
} // namespace android
