if(NOT TARGET shadermend_glsl_tools)
    return()
endif()

add_executable(round_trip round_trip.c align.c ../passes/generated/program.c)
target_link_libraries(round_trip PRIVATE test_programs test_difference shadermend_glsl_tools
                                         shadermend_spirv_tools)
shadermend_stack_test(glsl/generated STACKS current COMMAND round_trip_test.py generated)
shadermend_stack_test(glsl/corpus STACKS current COMMAND round_trip_test.py application corpus wgsl)

shadermend_stack_test(glsl/commands STACKS current COMMAND commands_test.py)
shadermend_stack_test(glsl/interface STACKS current COMMAND interface_test.py)

# It opens the companion that lies beside it.
shadermend_unit_tests(shadermend_mend test_support)
shadermend_embed_glsl(glsl_host_test host.comp)
target_compile_definitions(glsl_host_test PRIVATE _GNU_SOURCE)
add_dependencies(glsl_host_test shadermend-glsl)
add_custom_command(TARGET glsl_host_test POST_BUILD
                   COMMAND ${CMAKE_COMMAND} -E create_symlink $<TARGET_FILE:shadermend-glsl>
                           $<TARGET_FILE_DIR:glsl_host_test>/$<TARGET_FILE_NAME:shadermend-glsl>)
