add_library(audit_failing_driver MODULE failing_driver.c)
target_include_directories(audit_failing_driver PRIVATE ${PROJECT_SOURCE_DIR} ${Vulkan_INCLUDE_DIR})
target_link_libraries(audit_failing_driver PRIVATE ${CMAKE_DL_LIBS})

file(GLOB shaders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} shaders/*)
add_library(audit_examples STATIC examples.c)
shadermend_embed_glsl(audit_examples ${shaders})
target_link_libraries(audit_examples PUBLIC shadermend_audit test_support ${CMOCKA_LIBRARY})
target_compile_definitions(audit_examples PUBLIC SHADERMEND="$<TARGET_FILE:shadermend>"
                           FAILING_DRIVER="$<TARGET_FILE:audit_failing_driver>")
add_dependencies(audit_examples audit_failing_driver)

foreach(name child reproducer)
    add_executable(audit_${name}_test ${name}_test.c)
    target_link_libraries(audit_${name}_test PRIVATE audit_examples)
    add_dependencies(audit_${name}_test shadermend)
endforeach()
shadermend_stack_test(audit/device/child COMMAND audit_child_test)
shadermend_stack_test(audit/device/reproducer STACKS debian COMMAND audit_reproducer_test)
