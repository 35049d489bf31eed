if(TARGET test_judge)
    add_library(reduce_property STATIC property.c)
    target_link_libraries(reduce_property PUBLIC shadermend_audit shadermend_spirv_tools
                                                 planted_faults)

    add_executable(reduce_test reduce_test.c)
    shadermend_embed_glsl(reduce_test tangle.comp)
    target_link_libraries(reduce_test PRIVATE reduce_property ${CMOCKA_LIBRARY})
    shadermend_stack_test(audit/reduce STACKS current COMMAND reduce_test)

    add_executable(reduce_corpus_test corpus_test.c)
    target_link_libraries(reduce_corpus_test PRIVATE reduce_property test_corpus)
    shadermend_stack_test(audit/reduce_corpus STACKS current COMMAND reduce_corpus_test
                          ${PROJECT_BINARY_DIR}/tests/corpus/assembled spv/unity 16)
endif()
