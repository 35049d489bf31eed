shadermend_test(layout/includes ${PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/includes_test.py)
shadermend_test(layout/tables ${PYTHON} ${PROJECT_SOURCE_DIR}/docs/generate_tables.py --check
                $<TARGET_FILE:shadermend>)
