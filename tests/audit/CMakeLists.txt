file(GLOB parts CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(part ${parts})
    get_filename_component(folder ${part} DIRECTORY)
    add_subdirectory(${folder})
endforeach()

shadermend_stack_test(audit/instructions COMMAND instructions_test.py)
shadermend_stack_test(audit/known_faults COMMAND known_faults_test.py)
shadermend_stack_test(audit/planted STACKS current COMMAND planted_test.py)
shadermend_stack_test(audit/command STACKS current COMMAND command_test.py)
shadermend_stack_test(audit/hunt STACKS current COMMAND hunt_test.py)
shadermend_stack_test(audit/barriers STACKS current COMMAND barriers_test.py)

if(TARGET shadermend_spirv_tools)
    add_executable(audit_hang_test hang_test.c)
    shadermend_embed_glsl(audit_hang_test hang.comp)
    target_link_libraries(audit_hang_test PRIVATE shadermend_audit shadermend_spirv_tools
                                                  ${CMOCKA_LIBRARY})
    shadermend_stack_test(audit/hang STACKS debian COMMAND
                          ${PROJECT_SOURCE_DIR}/tests/planted/with-fault hang
                          $<TARGET_FILE:audit_hang_test>)
endif()
