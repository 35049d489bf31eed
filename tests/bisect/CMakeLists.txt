add_executable(bisect_game game.c)
target_link_libraries(bisect_game PRIVATE shadermend_runner test_support)

# The real faults are those of Debian's lavapipe.
shadermend_stack_test(bisect/faults STACKS debian COMMAND faults_test.py)
shadermend_stack_test(bisect/planted STACKS debian COMMAND planted_test.py)
shadermend_stack_test(bisect/search STACKS debian COMMAND search_test.py)
shadermend_stack_test(bisect/session COMMAND session_test.py)
