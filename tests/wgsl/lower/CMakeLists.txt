add_library(wgsl_lower_support STATIC compiled.c)
target_link_libraries(wgsl_lower_support PUBLIC wgsl_test_support)

shadermend_unit_tests(wgsl_lower_support)

add_executable(wgsl_cts_execution cts_execution.c)
target_link_libraries(wgsl_cts_execution PRIVATE wgsl_lower_support shadermend_header shadermend_runner m)
add_dependencies(wgsl_cts_execution VkLayer_shadermend)
shadermend_stack_test(wgsl/cts_execution STACKS current COMMAND wgsl_cts_execution --sample 16)
shadermend_stack_test(wgsl/cts_offline STACKS current COMMAND wgsl_cts_execution --sample 64 --offline)

add_executable(wgsl_quoted_line quoted_line.c)
target_link_libraries(wgsl_quoted_line PRIVATE wgsl_lower_support shadermend_runner)
shadermend_stack_test(wgsl/quoted_line STACKS current COMMAND wgsl_quoted_line)

if(TARGET test_judge)
    add_executable(wgsl_specialized specialized.c)
    target_link_libraries(wgsl_specialized PRIVATE wgsl_lower_support shadermend_runner test_judge)
    shadermend_stack_test(wgsl/specialized COMMAND wgsl_specialized)

    add_executable(wgsl_valid_spirv valid_spirv.c)
    target_link_libraries(wgsl_valid_spirv PRIVATE wgsl_lower_support test_judge)
    shadermend_stack_test(wgsl/valid_spirv STACKS current COMMAND wgsl_valid_spirv)
endif()
