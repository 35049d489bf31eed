if(TARGET test_judge)
    add_library(test_corpus STATIC modules.c)
    target_link_libraries(test_corpus PUBLIC test_judge test_programs)

    add_executable(corpus_test corpus_test.c leftovers.c)
    target_link_libraries(corpus_test PRIVATE test_corpus test_pass_check)
    foreach(check round-trip first safe each)
        shadermend_stack_test(corpus/${check} STACKS current
                              COMMAND corpus_test ${CMAKE_CURRENT_BINARY_DIR}/assembled ${check})
    endforeach()

    add_executable(corpus_polyfill_test polyfill_test.c)
    target_link_libraries(corpus_polyfill_test PRIVATE test_corpus shadermend_mend)
    target_compile_definitions(corpus_polyfill_test PRIVATE
                               POLYFILL_RULES="${CMAKE_CURRENT_SOURCE_DIR}/polyfills.json")
    shadermend_stack_test(corpus/polyfills STACKS current
                          COMMAND corpus_polyfill_test ${CMAKE_CURRENT_BINARY_DIR}/assembled 3)

    add_executable(corpus_watch_test watch_test.c)
    target_link_libraries(corpus_watch_test PRIVATE test_corpus shadermend_mend)
    shadermend_stack_test(corpus/watch STACKS current
                          COMMAND corpus_watch_test ${CMAKE_CURRENT_BINARY_DIR}/assembled)
endif()
