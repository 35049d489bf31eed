file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/(negotiate|android/exports)\\.c$")
add_library(shadermend_layer STATIC ${sources})
target_link_libraries(shadermend_layer PUBLIC shadermend_logging shadermend_vk)

add_library(VkLayer_shadermend MODULE negotiate.c)
target_link_libraries(VkLayer_shadermend PRIVATE shadermend_layer)
set(exports vkNegotiateLoaderLayerInterfaceVersion)

if(ANDROID)
    # Its loader asks the library for what others read in the manifest.
    file(GLOB manifest ${PROJECT_BINARY_DIR}/share/vulkan/implicit_layer.d/*.json)
    file(READ ${manifest} manifest)
    foreach(key api_version implementation_version description)
        string(JSON ${key} GET "${manifest}" layer ${key})
    endforeach()
    string(REPLACE . , api_version ${api_version})
    target_sources(VkLayer_shadermend PRIVATE android/exports.c)
    target_compile_definitions(VkLayer_shadermend PRIVATE
                               "MANIFEST_API_VERSION=VK_MAKE_API_VERSION(0,${api_version})"
                               MANIFEST_IMPLEMENTATION_VERSION=${implementation_version}
                               "MANIFEST_DESCRIPTION=\"${description}\"")
    list(APPEND exports vkGetInstanceProcAddr vkGetDeviceProcAddr
                        vkEnumerateInstanceLayerProperties vkEnumerateInstanceExtensionProperties
                        vkEnumerateDeviceLayerProperties vkEnumerateDeviceExtensionProperties)
endif()
shadermend_guest_library(VkLayer_shadermend ${exports})
