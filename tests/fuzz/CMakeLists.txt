option(SHADERMEND_FUZZERS "Link the fuzzers with libFuzzer; scripts/fuzz sets this" OFF)

if(NOT TARGET test_judge)
    return()
endif()

# fuzzer(NAME LIBRARY SOURCE...). Every build compiles it, so that it cannot rot.
function(fuzzer name library)
    if(SHADERMEND_FUZZERS)
        add_executable(${name}_fuzzer ${name}_fuzzer.c fuzzer.c ${ARGN})
        target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer)
    else()
        add_library(${name}_fuzzer OBJECT ${name}_fuzzer.c fuzzer.c ${ARGN})
    endif()
    target_link_libraries(${name}_fuzzer PRIVATE test_judge test_pass_list shadermend_${library})
endfunction()

set(cli ${PROJECT_SOURCE_DIR}/cli)
set_property(SOURCE spirv_input.c PROPERTY COMPILE_DEFINITIONS TESTS_FOLDER="${PROJECT_SOURCE_DIR}/tests")

fuzzer(spirv mend spirv_mutator.c spirv_input.c)
fuzzer(valid_spirv mend spirv_mutator.c spirv_input.c)
fuzzer(reference audit spirv_mutator.c)
fuzzer(wgsl wgsl text_input.c ../wgsl/lower/compiled.c)
fuzzer(library library text_input.c ${cli}/frame/command.c ${cli}/commands/reflect/json.c)
fuzzer(rules config text_input.c planning.c)
fuzzer(settings logging text_input.c planning.c ${PROJECT_SOURCE_DIR}/layer/device/layer_settings.c)
target_link_libraries(settings_fuzzer PRIVATE shadermend_vk)
fuzzer(dump library text_input.c ${cli}/frame/command.c ${cli}/commands/show/table.c
       ${cli}/common/dump_index.c ${cli}/common/dump_specializations.c ${cli}/common/strings.c)
