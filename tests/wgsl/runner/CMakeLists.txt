add_library(wgsl_jobs STATIC jobs.c)
target_link_libraries(wgsl_jobs PUBLIC wgsl_test_support)
target_compile_definitions(wgsl_jobs PRIVATE _POSIX_C_SOURCE=200809L)

add_executable(wgsl_check check.c)
target_link_libraries(wgsl_check PRIVATE wgsl_jobs)
shadermend_test(wgsl/check ${PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/run.py check)

if(TARGET test_judge)
    add_executable(wgsl_execute execute.c)
    target_link_libraries(wgsl_execute PRIVATE wgsl_jobs wgsl_lower_support shadermend_runner test_judge)
    shadermend_stack_test(wgsl/execute COMMAND run.py execute)
endif()

add_executable(wgsl_draw draw.c)
target_link_libraries(wgsl_draw PRIVATE wgsl_jobs shadermend_header shadermend_runner)
add_dependencies(wgsl_draw VkLayer_shadermend)
shadermend_stack_test(wgsl/draw COMMAND run.py draw)
shadermend_stack_test(wgsl/draw_oldest COMMAND run.py --oldest draw discard/ stages/)
