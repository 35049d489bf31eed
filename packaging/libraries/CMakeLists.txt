# SPIRV-Tools, glslang and SPIRV-Cross as the packages carry them: only the static libraries that we
# link. scripts/package builds this project, whose SOURCES hold the four source packages.
cmake_minimum_required(VERSION 3.20)
project(ShadermendLibraries LANGUAGES C CXX)

set(CMAKE_BUILD_TYPE MinSizeRel)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options(-ffunction-sections -fdata-sections)

set(SPIRV-Headers_SOURCE_DIR ${SOURCES}/spirv-headers)
foreach(option BUILD_EXTERNAL ENABLE_GLSLANG_BINARIES ENABLE_HLSL ENABLE_OPT ENABLE_SPVREMAPPER
        SPIRV_CROSS_CLI SPIRV_CROSS_ENABLE_TESTS SPIRV_WERROR)
    set(${option} OFF CACHE BOOL "")
endforeach()
set(SPIRV_SKIP_EXECUTABLES ON CACHE BOOL "")
foreach(name spirv-cross glslang spirv-tools)
    add_subdirectory(${SOURCES}/${name} ${name} EXCLUDE_FROM_ALL)
endforeach()

# SPIRV-Tools itself uses these only with Visual Studio.
target_precompile_headers(SPIRV-Tools-static PRIVATE ${SOURCES}/spirv-tools/source/pch_source.h)
target_precompile_headers(SPIRV-Tools-opt PRIVATE ${SOURCES}/spirv-tools/source/opt/pch_source_opt.h)

set(libraries spirv-cross-core spirv-cross-glsl glslang glslang-default-resource-limits
    SPIRV-Tools-static SPIRV-Tools-opt)
add_custom_target(libraries ALL DEPENDS ${libraries})
foreach(library ${libraries})
    install(FILES $<TARGET_FILE:${library}> DESTINATION lib)
endforeach()

install(DIRECTORY ${SOURCES}/spirv-tools/include/spirv-tools ${SOURCES}/glslang/glslang
        ${PROJECT_BINARY_DIR}/include/glslang
        DESTINATION include FILES_MATCHING REGEX "\\.h(pp)?$")
install(DIRECTORY ${SOURCES}/glslang/SPIRV DESTINATION include/glslang
        FILES_MATCHING REGEX "\\.h(pp)?$")
file(GLOB headers ${SOURCES}/spirv-cross/*.h ${SOURCES}/spirv-cross/*.hpp)
install(FILES ${headers} DESTINATION include/spirv_cross)

file(WRITE ${PROJECT_BINARY_DIR}/SPIRV-Tools-optConfig.cmake [[
if(NOT TARGET SPIRV-Tools-opt)
    cmake_path(SET prefix NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../../..)
    add_library(SPIRV-Tools-opt INTERFACE IMPORTED)
    target_include_directories(SPIRV-Tools-opt INTERFACE ${prefix}/include)
    target_link_libraries(SPIRV-Tools-opt INTERFACE
                          ${prefix}/lib/libSPIRV-Tools-opt.a ${prefix}/lib/libSPIRV-Tools.a)
endif()
]])
install(FILES ${PROJECT_BINARY_DIR}/SPIRV-Tools-optConfig.cmake DESTINATION lib/cmake/SPIRV-Tools-opt)

# SPIRV-Tools holds tables that are made from the headers.
install(FILES ${SOURCES}/glslang/LICENSE.txt DESTINATION licenses RENAME glslang)
install(FILES ${SOURCES}/spirv-cross/LICENSE DESTINATION licenses RENAME SPIRV-Cross)
install(FILES ${SOURCES}/spirv-headers/LICENSE DESTINATION licenses RENAME SPIRV-Headers)
install(FILES ${SOURCES}/spirv-tools/LICENSE DESTINATION licenses RENAME SPIRV-Tools)
