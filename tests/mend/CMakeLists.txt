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

add_executable(sample_images sample_images.c)
target_link_libraries(sample_images PRIVATE shadermend_runner test_support)
shadermend_stack_test(mend/samplers COMMAND samplers_test.py)

add_executable(polyfill_images polyfill_images.c)
target_link_libraries(polyfill_images PRIVATE shadermend_runner test_support)
shadermend_stack_test(mend/polyfill-reach COMMAND polyfill_reach_test.py)
