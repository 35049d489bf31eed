set(companion shadermend-spirv-tools)
set(SHADERMEND_COMPANION ${CMAKE_SHARED_MODULE_PREFIX}${companion}${CMAKE_SHARED_MODULE_SUFFIX}
    CACHE INTERNAL "")

shadermend_folder(mend shadermend_config shadermend_wgsl)
target_compile_definitions(shadermend_mend PRIVATE SHADERMEND_COMPANION="${SHADERMEND_COMPANION}")

if(SHADERMEND_SPIRV_TOOLS)
    find_package(SPIRV-Tools-opt REQUIRED)

    add_library(shadermend_spirv_tools STATIC spirv_tools.cpp)
    target_compile_features(shadermend_spirv_tools PRIVATE cxx_std_17)
    target_compile_definitions(shadermend_spirv_tools INTERFACE SHADERMEND_SPIRV_TOOLS)
    target_link_libraries(shadermend_spirv_tools PUBLIC shadermend_base PRIVATE SPIRV-Tools-opt)

    # The application may have a SPIRV-Tools of its own, so ours is hidden from it.
    add_library(shadermend_companion MODULE spirv_tools.cpp)
    target_compile_features(shadermend_companion PRIVATE cxx_std_17)
    target_link_libraries(shadermend_companion PRIVATE shadermend_base SPIRV-Tools-opt)
    target_link_options(shadermend_companion PRIVATE
                        LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/spirv_tools.map)
    set_target_properties(shadermend_companion PROPERTIES OUTPUT_NAME ${companion})
endif()
