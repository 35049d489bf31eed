option(SHADERMEND_FUZZERS "Link the fuzzers with libFuzzer; scripts/fuzz sets this" OFF)

if(NOT TARGET test_judge)
    return()
endif()

# fuzzer(NAME [SOURCE...]). Every build compiles it, so that it cannot rot.
function(fuzzer name)
    if(SHADERMEND_FUZZERS)
        add_executable(${name}_fuzzer ${name}_fuzzer.c ${ARGN})
        target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer)
    else()
        add_library(${name}_fuzzer OBJECT ${name}_fuzzer.c ${ARGN})
    endif()
    target_link_libraries(${name}_fuzzer PRIVATE test_judge test_pass_list shadermend_config shadermend_wgsl)
endfunction()

fuzzer(spirv spirv_input.c)
fuzzer(valid_spirv spirv_input.c)
fuzzer(reference spirv_input.c)
target_link_libraries(reference_fuzzer PRIVATE shadermend_audit)
fuzzer(wgsl ../wgsl/lower/compiled.c)
fuzzer(rules planning.c)
fuzzer(settings planning.c)
