file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/negotiate\\.c$")
add_library(shadermend_layer STATIC ${sources})
target_link_libraries(shadermend_layer PUBLIC shadermend_logging shadermend_vk)

add_library(VkLayer_shadermend MODULE negotiate.c)
target_link_libraries(VkLayer_shadermend PRIVATE shadermend_layer)
shadermend_guest_library(VkLayer_shadermend vkNegotiateLoaderLayerInterfaceVersion)
