shadermend_test(layout/includes ${PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/includes_test.py)
shadermend_test(layout/generated ${PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/generated_test.py)
