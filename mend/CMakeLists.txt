shadermend_folder(mend shadermend_config shadermend_wgsl)
set_property(SOURCE companion.c PROPERTY COMPILE_OPTIONS
    "-DSHADERMEND_COMPANION(name)=\"${CMAKE_SHARED_MODULE_PREFIX}shadermend-\" name \"${CMAKE_SHARED_MODULE_SUFFIX}\"")

# companion(NAME FILE LIBRARY...): NAME.cpp as the static library shadermend_NAME, and as the shared
# one libshadermend-FILE.so. The target shadermend_companion builds all of the second kind.
add_custom_target(shadermend_companion)
function(companion name file)
    add_library(shadermend_${name} STATIC ${name}.cpp)
    target_compile_features(shadermend_${name} PRIVATE cxx_std_17)
    string(TOUPPER ${name} macro)
    target_compile_definitions(shadermend_${name} INTERFACE SHADERMEND_${macro})
    target_link_libraries(shadermend_${name} PUBLIC shadermend_ir PRIVATE ${ARGN})

    add_library(shadermend-${file} MODULE ${name}.cpp)
    target_compile_features(shadermend-${file} PRIVATE cxx_std_17)
    target_link_libraries(shadermend-${file} PRIVATE shadermend_ir ${ARGN})
    shadermend_guest_library(shadermend-${file} shadermend_${name})
    add_dependencies(shadermend_companion shadermend-${file})
    install(TARGETS shadermend-${file} DESTINATION ${SHADERMEND_LIBRARY_FOLDER} COMPONENT layer)
endfunction()

if(SHADERMEND_SPIRV_TOOLS)
    find_package(SPIRV-Tools-opt REQUIRED)
    companion(spirv_tools spirv-tools SPIRV-Tools-opt)
endif()

if(SHADERMEND_SPIRV_TOOLS AND SHADERMEND_GLSL)
    include(glsl_libraries.cmake)
endif()
if(TARGET glsl_libraries)
    companion(glsl_tools glsl glsl_libraries)
endif()
