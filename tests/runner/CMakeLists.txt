add_executable(runner_test runner_test.c)
shadermend_embed_glsl(runner_test resources.comp texture.vert texture.frag)
target_link_libraries(runner_test PRIVATE shadermend_runner test_support ${CMOCKA_LIBRARY})
shadermend_stack_test(runner/runner COMMAND runner_test)
