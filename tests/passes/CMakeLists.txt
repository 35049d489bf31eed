shadermend_unit_tests(shadermend_passes)

if(TARGET test_judge)
    file(GLOB sources CONFIGURE_DEPENDS runner/*.c)
    list(FILTER sources EXCLUDE REGEX "/main.c$")
    add_library(test_cases STATIC ${sources})
    target_compile_definitions(test_cases PUBLIC _DEFAULT_SOURCE)
    target_link_libraries(test_cases PUBLIC shadermend_runner test_judge test_pass_list)

    add_executable(run_cases runner/main.c)
    target_link_libraries(run_cases PRIVATE test_cases)
    shadermend_stack_test(passes/cases COMMAND run_cases ${CMAKE_CURRENT_SOURCE_DIR})
    shadermend_stack_test(passes/runner STACKS debian COMMAND runner/runner_test.py)

    file(GLOB sources CONFIGURE_DEPENDS differential/*.c)
    add_executable(differential_test ${sources})
    target_link_libraries(differential_test PRIVATE test_cases)
    # LLVM's optimiser would nearly double the time.
    shadermend_stack_test(passes/differential STACKS debian
                          COMMAND env GALLIVM_PERF=nopt $<TARGET_FILE:differential_test>)

    file(GLOB sources CONFIGURE_DEPENDS generated/*.c)
    add_executable(generated_test ${sources})
    target_link_libraries(generated_test PRIVATE test_programs test_difference test_pass_check
                                                 planted_faults)
    shadermend_stack_test(passes/generated STACKS current COMMAND generated_test 2000)

    file(GLOB sources CONFIGURE_DEPENDS features/*.c)
    add_executable(features_test ${sources})
    target_link_libraries(features_test PRIVATE test_cases test_pass_check)
    shadermend_stack_test(passes/features STACKS current
                          COMMAND features_test ${CMAKE_CURRENT_SOURCE_DIR})

    file(GLOB shaders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} effects/*.????)
    add_executable(effects_test effects/effects_test.c)
    shadermend_embed_glsl(effects_test ${shaders})
    target_link_libraries(effects_test PRIVATE shadermend_runner test_pass_list ${CMOCKA_LIBRARY})
    shadermend_stack_test(passes/effects COMMAND effects_test)

    add_executable(malformed_test malformed/malformed_test.c)
    target_link_libraries(malformed_test PRIVATE test_judge test_pass_list ${CMOCKA_LIBRARY})
    add_test(NAME passes/malformed COMMAND malformed_test)
endif()

shadermend_stack_test(passes/derivatives STACKS current COMMAND derivatives_test.py)
shadermend_stack_test(passes/instructions COMMAND instructions_test.py)
shadermend_stack_test(passes/floats STACKS current COMMAND floats_test.py)
shadermend_test(passes/coverage ${PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/coverage_test.py)
