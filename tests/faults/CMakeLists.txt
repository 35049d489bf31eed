# Two faults show only in a process that has not loaded libm, which the runner's target links.
add_executable(run_spirv_without_libm ../support/run_spirv.c)
target_link_libraries(run_spirv_without_libm PRIVATE shadermend_header test_support $<TARGET_FILE:shadermend_runner>
                                                     vulkan)
target_link_options(run_spirv_without_libm PRIVATE LINKER:--as-needed)
add_dependencies(run_spirv_without_libm shadermend_runner)

add_library(failing_child MODULE failing_child.c)
target_compile_definitions(failing_child PRIVATE _GNU_SOURCE)

shadermend_stack_test(faults/cures COMMAND cures_test.py)
shadermend_stack_test(faults/switches COMMAND switches_test.py)
shadermend_stack_test(faults/radv_rule COMMAND radv_rule_test.py)
shadermend_stack_test(faults/probe COMMAND probe_test.py)
shadermend_stack_test(faults/no_float16 COMMAND no_float16_test.py)
