if(TARGET test_judge)
    shadermend_unit_tests(shadermend_ir test_judge)
endif()

add_executable(show_uniformity show_uniformity.c)
target_link_libraries(show_uniformity PRIVATE shadermend_ir)
shadermend_test(ir/uniformity ${PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/uniformity_test.py)
