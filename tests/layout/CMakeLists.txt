shadermend_test(layout/includes ${PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/includes_test.py)
