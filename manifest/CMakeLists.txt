# One text serves as both manifests, since the loader ignores an explicit layer's switches. The
# path is relative, so that the tree can be moved. Its settings are for vkconfig, and
# tests/config/manifest_test.c holds them to setting_table.
math(EXPR width "${CMAKE_SIZEOF_VOID_P} * 8")
math(EXPR implementation_version
     "${PROJECT_VERSION_MAJOR} << 22 | ${PROJECT_VERSION_MINOR} << 12 | ${PROJECT_VERSION_PATCH}")
file(RELATIVE_PATH library_path ${PROJECT_BINARY_DIR}/share/vulkan/implicit_layer.d
     ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/${CMAKE_SHARED_MODULE_PREFIX}VkLayer_shadermend${CMAKE_SHARED_MODULE_SUFFIX})
if(WIN32)
    # To its loader, only a backslash makes a path of a name.
    string(REPLACE / \\\\ library_path ${library_path})
endif()

# Not in the implicit one, whose extensions every program sees: a loader that is older than this
# extension lists it too, and then fails vkCreateInstance for a program that enables it.
set(extensions_if_explicit "{ \"name\": \"VK_EXT_layer_settings\", \"spec_version\": \"2\" }")

foreach(kind implicit explicit)
    set(instance_extensions ${extensions_if_${kind}})
    configure_file(layer.json.in
                   ${PROJECT_BINARY_DIR}/share/vulkan/${kind}_layer.d/VkLayer_shadermend_${width}.json @ONLY)
endforeach()

# An older loader ignores an implicit layer in VK_INSTANCE_LAYERS, so it needs the explicit manifest.
# Current ones warn every program of the duplicate.
set(SHADERMEND_FIRST_LOADER_WITHOUT_EXPLICIT_MANIFEST 1.3.247 CACHE INTERNAL "")
