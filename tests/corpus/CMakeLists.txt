if(TARGET test_judge)
    add_executable(corpus_test corpus_test.c leftovers.c)
    target_link_libraries(corpus_test PRIVATE test_judge test_pass_list)
    foreach(check round-trip first safe each)
        shadermend_stack_test(corpus/${check} STACKS current
                              COMMAND corpus_test ${CMAKE_CURRENT_BINARY_DIR}/assembled ${check})
    endforeach()
endif()
