add_library(test_programs STATIC programs.c)
target_link_libraries(test_programs PUBLIC shadermend_audit test_support)

add_executable(write_programs write_programs.c)
target_link_libraries(write_programs PRIVATE test_programs)

if(TARGET test_judge)
    add_executable(generate_test generate_test.c)
    target_link_libraries(generate_test PRIVATE test_programs test_judge)
    shadermend_stack_test(audit/generate STACKS current COMMAND generate_test 1000)
endif()
