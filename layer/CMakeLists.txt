file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/negotiate\\.c$")
add_library(shadermend_layer STATIC ${sources})
target_link_libraries(shadermend_layer PUBLIC shadermend_logging shadermend_vk)

# Loader 1.3.239 would otherwise load and unload the library three times for each instance.
add_library(VkLayer_shadermend MODULE negotiate.c)
target_link_libraries(VkLayer_shadermend PRIVATE shadermend_layer)
target_link_options(VkLayer_shadermend PRIVATE
                    -Wl,-z,nodelete -Wl,--as-needed
                    -Wl,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
