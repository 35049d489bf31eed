if(TARGET test_judge)
    shadermend_unit_tests(shadermend_ir test_judge)
endif()
