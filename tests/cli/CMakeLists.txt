foreach(name frame rewrite stages compile findings diff)
    shadermend_stack_test(cli/${name} STACKS debian COMMAND ${name}_test.py)
endforeach()
shadermend_stack_test(cli/report STACKS debian COMMAND report_test.py)
shadermend_stack_test(cli/run COMMAND run_test.py)
shadermend_stack_test(cli/doctor COMMAND doctor_test.py)

# Makes the real loader look old, for the doctor.
find_package(Vulkan REQUIRED)
add_library(old_loader MODULE old_loader.c)
target_link_libraries(old_loader PRIVATE Vulkan::Headers)

add_executable(mend_and_crash mend_and_crash.c)
target_link_libraries(mend_and_crash PRIVATE shadermend_runner test_support)

add_executable(reloading_run reloading_run.c)
target_link_libraries(reloading_run PRIVATE shadermend_logging)
