# The target glsl_libraries: SPIRV-Cross and glslang, static where the system has them so.
list(PREPEND CMAKE_FIND_LIBRARY_SUFFIXES ${CMAKE_STATIC_LIBRARY_SUFFIX})
find_path(SPIRV_CROSS_INCLUDE_DIR spirv_cross/spirv_glsl.hpp)
find_library(SPIRV_CROSS_GLSL_LIBRARY spirv-cross-glsl)
find_library(SPIRV_CROSS_CORE_LIBRARY spirv-cross-core)
find_path(GLSLANG_INCLUDE_DIR glslang/Public/ResourceLimits.h)
find_library(GLSLANG_LIBRARY glslang)
if(NOT (SPIRV_CROSS_INCLUDE_DIR AND SPIRV_CROSS_GLSL_LIBRARY AND SPIRV_CROSS_CORE_LIBRARY AND
        GLSLANG_INCLUDE_DIR AND GLSLANG_LIBRARY))
    message(WARNING "The GLSL companion is left out, and with it glsl-roundtrip, replacements in GLSL "
                    "and 'show' as GLSL. It needs SPIRV-Cross and glslang 12 or later; in Debian, "
                    "libspirv-cross-c-shared-dev and glslang-dev.")
    return()
endif()

# Each version of glslang comes in other parts. These are all, each above those that it uses.
cmake_path(GET GLSLANG_LIBRARY PARENT_PATH folder)
set(parts)
foreach(part glslang-default-resource-limits SPIRV glslang MachineIndependent GenericCodeGen HLSL
        OGLCompiler OSDependent)
    find_library(GLSLANG_${part}_LIBRARY ${part} PATHS ${folder} NO_DEFAULT_PATH)
    if(GLSLANG_${part}_LIBRARY)
        list(APPEND parts ${GLSLANG_${part}_LIBRARY})
    endif()
endforeach()

add_library(glsl_libraries INTERFACE)
target_include_directories(glsl_libraries SYSTEM INTERFACE ${SPIRV_CROSS_INCLUDE_DIR} ${GLSLANG_INCLUDE_DIR})
target_link_libraries(glsl_libraries INTERFACE
                      ${SPIRV_CROSS_GLSL_LIBRARY} ${SPIRV_CROSS_CORE_LIBRARY} ${parts} SPIRV-Tools-opt)
target_link_options(glsl_libraries INTERFACE LINKER:--wrap=__assert_fail)
