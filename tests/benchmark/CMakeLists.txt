# scripts/benchmark runs these programs. Nothing here is a test.
add_library(benchmark_rounds STATIC rounds.c)
target_compile_definitions(benchmark_rounds PUBLIC _GNU_SOURCE)
target_link_libraries(benchmark_rounds PUBLIC test_support)

# shadermend_benchmark(NAME SOURCE... LIBRARIES LIBRARY...): the program benchmark_NAME.
function(shadermend_benchmark name)
    cmake_parse_arguments(PARSE_ARGV 1 program "" "" LIBRARIES)
    add_executable(benchmark_${name} ${program_UNPARSED_ARGUMENTS})
    target_link_libraries(benchmark_${name} PRIVATE benchmark_rounds ${program_LIBRARIES})
endfunction()

if(SHADERMEND_SPIRV_TOOLS)
    find_package(SPIRV-Tools-opt REQUIRED)
    add_library(benchmark_optimizer STATIC optimizer.cpp)
    target_link_libraries(benchmark_optimizer PRIVATE shadermend_base SPIRV-Tools-opt)
    shadermend_benchmark(spirv spirv.c setup.c LIBRARIES benchmark_optimizer shadermend_mend)
endif()

shadermend_benchmark(growth growth.c heap.c setup.c LIBRARIES shadermend_mend)
shadermend_benchmark(layer layer.c setup.c LIBRARIES shadermend_runner shadermend_mend)

add_library(benchmark_stopwatch MODULE stopwatch.c)
target_link_libraries(benchmark_stopwatch PRIVATE benchmark_rounds shadermend_layer)
target_link_options(benchmark_stopwatch PRIVATE LINKER:-z,nodelete)

# scripts/clients installs wgpu-native. Without a peer a target builds nothing, and its part skips.
set(wgpu ${PROJECT_SOURCE_DIR}/.cache/clients/wgpu)
if(EXISTS ${wgpu}/lib/libwgpu_native.so)
    shadermend_benchmark(wgsl wgsl.c naga.c setup.c
                         LIBRARIES shadermend_mend ${wgpu}/lib/libwgpu_native.so)
    shadermend_benchmark(naga_pipeline naga_pipeline.c naga.c
                         LIBRARIES wgsl_jobs ${wgpu}/lib/libwgpu_native.so)
    target_include_directories(benchmark_wgsl SYSTEM PRIVATE ${wgpu}/include)
    target_include_directories(benchmark_naga_pipeline SYSTEM PRIVATE ${wgpu}/include)
else()
    add_custom_target(benchmark_wgsl)
    add_custom_target(benchmark_naga_pipeline)
endif()

shadermend_benchmark(shader shader.c submissions.c LIBRARIES shadermend_runner wgsl_jobs m)

# scripts/clients installs VkFFT. Debian 12's header fits neither its gcc nor its glslang.
if(EXISTS /usr/include/vkFFT.h)
    file(READ /usr/include/vkFFT.h header)
    string(REPLACE "= {};" "= {0};" header "${header}")
    string(REPLACE "&default_resource" "glslang_default_resource()" header "${header}")
    file(CONFIGURE OUTPUT vkFFT.h CONTENT "@header@" @ONLY)
    shadermend_benchmark(vkfft vkfft.c submissions.c
        LIBRARIES shadermend_runner glslang glslang-default-resource-limits MachineIndependent
                  GenericCodeGen OSDependent OGLCompiler SPIRV -lSPIRV-Tools-opt -lSPIRV-Tools stdc++ m)
    target_include_directories(benchmark_vkfft SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
    # The header is slow to optimise, and only the device's time is measured.
    target_compile_options(benchmark_vkfft PRIVATE -O0)
    set_target_properties(benchmark_vkfft PROPERTIES EXCLUDE_FROM_ALL ON)
else()
    add_custom_target(benchmark_vkfft)
endif()

shadermend_benchmark(wgsl_growth wgsl_growth.c heap.c setup.c LIBRARIES shadermend_mend wgsl_test_support)
