# find_package(Shadermend) gives Shadermend::Headers, for <shadermend/wgsl.h>. There is nothing to
# link, and the Vulkan headers that it includes are the application's choice.
if(NOT TARGET Shadermend::Headers)
    get_filename_component(Shadermend_INCLUDE_DIR "${CMAKE_CURRENT_LIST_DIR}/../../../include" ABSOLUTE)
    add_library(Shadermend::Headers INTERFACE IMPORTED)
    set_target_properties(Shadermend::Headers PROPERTIES
                          INTERFACE_INCLUDE_DIRECTORIES "${Shadermend_INCLUDE_DIR}")
endif()

# Shadermend::Library and Shadermend::StaticLibrary, for <shadermend/shadermend.h>, if they were built.
include("${CMAKE_CURRENT_LIST_DIR}/ShadermendLibraries.cmake" OPTIONAL)
