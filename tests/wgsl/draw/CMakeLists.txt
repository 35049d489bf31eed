add_executable(wgsl_draw execute.c)
target_link_libraries(wgsl_draw PRIVATE test_support shadermend_header shadermend_runner ${CJSON_LIBRARY})
target_include_directories(wgsl_draw SYSTEM PRIVATE ${CJSON_INCLUDE_DIR})
target_compile_definitions(wgsl_draw PRIVATE _POSIX_C_SOURCE=200809L)
add_dependencies(wgsl_draw VkLayer_shadermend)

shadermend_stack_test(wgsl/draw COMMAND run.py)
shadermend_stack_test(wgsl/draw_oldest COMMAND run.py --oldest discard/ stages/)
