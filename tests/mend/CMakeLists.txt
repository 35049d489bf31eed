if(NOT SHADERMEND_SPIRV_TOOLS)
    return()
endif()

shadermend_unit_tests(shadermend_logging shadermend_spirv_tools)
target_link_options(mend_mend_test PRIVATE LINKER:--wrap=malloc,--wrap=pthread_mutex_lock,--wrap=pass_walk,--wrap=hash_bytes)

foreach(name dump replace companion layouts)
    shadermend_stack_test(mend/${name} STACKS debian COMMAND ${name}_test.py)
endforeach()
shadermend_stack_test(mend/polyfill STACKS debian COMMAND polyfill_test.py)
shadermend_stack_test(mend/polyfill STACKS current COMMAND polyfill_test.py InTheLayer)

if(TARGET shadermend_glsl_tools)
    add_executable(round_trip round_trip.c align.c ../passes/generated/program.c)
    target_link_libraries(round_trip PRIVATE test_programs test_difference shadermend_glsl_tools
                                             shadermend_spirv_tools)
    shadermend_stack_test(mend/round-trip-generated STACKS current COMMAND round_trip_test.py generated)
    shadermend_stack_test(mend/round-trip-corpus STACKS current
                          COMMAND round_trip_test.py application corpus wgsl)
endif()
