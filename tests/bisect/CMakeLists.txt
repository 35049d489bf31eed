add_executable(bisect_game game.c)
target_link_libraries(bisect_game PRIVATE shadermend_runner test_support)
add_executable(bisect_scene scene.c)
target_link_libraries(bisect_scene PRIVATE shadermend_runner test_support)

# The real faults are those of Debian's lavapipe.
shadermend_stack_test(bisect/faults STACKS debian COMMAND faults_test.py)
shadermend_stack_test(bisect/planted STACKS debian COMMAND planted_test.py)
shadermend_stack_test(bisect/search STACKS debian COMMAND search_test.py)
shadermend_stack_test(bisect/session COMMAND session_test.py)
shadermend_stack_test(bisect/answers STACKS debian COMMAND answers_test.py)
shadermend_stack_test(bisect/known_cures STACKS debian COMMAND known_cures_test.py)
shadermend_stack_test(bisect/which STACKS debian COMMAND which_test.py)
shadermend_stack_test(bisect/live STACKS current COMMAND live_test.py)

set(cli ${PROJECT_SOURCE_DIR}/cli)
add_executable(bisect_trial_test trial_test.c ${cli}/common/trial.c ${cli}/common/cures.c
               ${cli}/common/strings.c ${cli}/common/files.c ${cli}/common/planning.c
               ${cli}/frame/command.c)
shadermend_embed_glsl(bisect_trial_test trial.comp)
target_link_libraries(bisect_trial_test PRIVATE shadermend_library test_support ${CMOCKA_LIBRARY}
                      $<TARGET_NAME_IF_EXISTS:shadermend_spirv_tools> $<TARGET_NAME_IF_EXISTS:shadermend_glsl_tools>)
add_test(NAME bisect/trial COMMAND bisect_trial_test)
