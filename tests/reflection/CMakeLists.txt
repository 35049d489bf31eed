shadermend_test(reflection/cases ${PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/cases_test.py)
shadermend_test(reflection/corpus ${PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/corpus_test.py)
