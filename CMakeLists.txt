cmake_minimum_required(VERSION 3.20)
project(Shadermend VERSION 0.2.0 LANGUAGES C
        DESCRIPTION "A Vulkan layer that mends shaders on their way to the driver")

# An app takes no command, and the NDK has none of the companions' libraries.
set(on_desktop ON)
if(ANDROID)
    set(on_desktop OFF)
    include(base/os/android/ndk.cmake)
endif()

option(SHADERMEND_WERROR "Treat warnings as errors" OFF)
option(SHADERMEND_TESTS "Build the tests, where cmocka is installed" ON)
option(SHADERMEND_LIBRARY "Build libshadermend, shared and static" ON)
option(SHADERMEND_COMMAND "Build the command, which needs the Vulkan loader" ${on_desktop})
option(SHADERMEND_SPIRV_TOOLS "Build the SPIRV-Tools companion, which needs C++" ${on_desktop})
option(SHADERMEND_GLSL "Build the GLSL companion too, where SPIRV-Cross and glslang are installed" ON)
# Not CMAKE_INSTALL_LIBDIR, which may be two deep: the layer looks for rules in ../share.
set(library_folder lib)
if(WIN32)
    set(library_folder bin)
endif()
set(SHADERMEND_LIBRARY_FOLDER ${library_folder} CACHE STRING "The layer's folder in the prefix, such as lib32")

if(SHADERMEND_SPIRV_TOOLS)
    enable_language(CXX)
endif()

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_FLAGS_RELEASE ${CMAKE_C_FLAGS_RELEASE})
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# The build folder is laid out as an installation.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${SHADERMEND_LIBRARY_FOLDER})

add_compile_options(
    -Wall -Wextra -Wshadow -Wvla -Wformat=2 -Wno-missing-field-initializers
    "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>"
    $<$<BOOL:${SHADERMEND_WERROR}>:-Werror>
    -ffunction-sections -fdata-sections
    # Folded constants must be the same bits from every build.
    -ffp-contract=off)
# The build id is part of the fingerprint that keeps stale shaders out of caches.
add_link_options(-Wl,--gc-sections -Wl,--build-id)

include(CheckSymbolExists)
check_symbol_exists(__i386__ "" SHADERMEND_I386)
if(SHADERMEND_I386)
    add_compile_options(-msse2 -mfpmath=sse)
endif()

# shadermend_folder(NAME [LIBRARY...]): the calling folder's C files as the library shadermend_NAME.
function(shadermend_folder name)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
    add_library(shadermend_${name} STATIC ${sources})
    target_include_directories(shadermend_${name} PUBLIC ${PROJECT_SOURCE_DIR})
    target_link_libraries(shadermend_${name} PUBLIC ${ARGN})
endfunction()

# For the folders that run for each token and instruction, where inlining pays.
function(shadermend_optimize_harder name)
    target_compile_options(shadermend_${name} PRIVATE $<$<CONFIG:Release>:-O3>)
endfunction()

include(base/os/linking.cmake)

foreach(folder base ir wgsl passes config mend logging include library vk manifest layer)
    add_subdirectory(${folder})
endforeach()
if(SHADERMEND_COMMAND)
    add_subdirectory(vk/runner)
    add_subdirectory(audit)
    add_subdirectory(cli)
endif()
add_subdirectory(packaging)

find_library(CMOCKA_LIBRARY cmocka)
if(SHADERMEND_TESTS AND SHADERMEND_COMMAND AND CMAKE_CROSSCOMPILING)
    add_subdirectory(tests/platforms/programs)
elseif(SHADERMEND_TESTS AND SHADERMEND_COMMAND AND CMOCKA_LIBRARY)
    enable_testing()
    add_subdirectory(tests)
endif()
