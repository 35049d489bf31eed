shadermend_test(manual/links ${PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/links_test.py)
shadermend_stack_test(manual/walk_throughs COMMAND walk_throughs_test.py)
