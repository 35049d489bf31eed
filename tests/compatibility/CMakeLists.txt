shadermend_stack_test(compatibility/names STACKS debian COMMAND names_test.py)
shadermend_stack_test(compatibility/stored STACKS debian COMMAND stored_test.py)

add_library(compatibility_header OBJECT header.c)
target_link_libraries(compatibility_header PRIVATE shadermend_header)
