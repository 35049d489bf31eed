file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/negotiate\\.c$")
add_library(shadermend_layer STATIC ${sources})
target_link_libraries(shadermend_layer PUBLIC shadermend_mend shadermend_vk)

# Loader 1.3.239 would otherwise load and unload the library three times for each instance.
add_library(VkLayer_shadermend MODULE negotiate.c)
target_link_libraries(VkLayer_shadermend PRIVATE shadermend_layer)
target_link_options(VkLayer_shadermend PRIVATE
                    -Wl,-z,nodelete -Wl,--as-needed
                    -Wl,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

# In a Flatpak, which has no cJSON, `shadermend install` puts one beside the layer. A path that
# CMake had to change on installing would end in an empty entry, which means the working folder.
set_target_properties(VkLayer_shadermend PROPERTIES
                      INSTALL_RPATH $ORIGIN INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
