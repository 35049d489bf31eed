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
    shadermend_benchmark(spirv spirv.c mending.c LIBRARIES benchmark_optimizer shadermend_mend)
endif()

shadermend_benchmark(growth growth.c heap.c mending.c LIBRARIES shadermend_mend)
shadermend_benchmark(layer layer.c mending.c LIBRARIES shadermend_runner shadermend_mend)

add_library(benchmark_stopwatch MODULE stopwatch.c)
target_link_libraries(benchmark_stopwatch PRIVATE benchmark_rounds shadermend_layer)
target_link_options(benchmark_stopwatch PRIVATE LINKER:-z,nodelete)
