find_program(GLSLANG glslangValidator REQUIRED)

foreach(shader resources.comp texture.vert texture.frag)
    string(MAKE_C_IDENTIFIER ${shader} name)
    add_custom_command(OUTPUT ${shader}.h DEPENDS ${shader}
                       COMMAND ${GLSLANG} --quiet -V --vn ${name}
                               ${CMAKE_CURRENT_SOURCE_DIR}/${shader} -o ${shader}.h)
    list(APPEND headers ${CMAKE_CURRENT_BINARY_DIR}/${shader}.h)
endforeach()

add_executable(runner_test runner_test.c ${headers})
target_include_directories(runner_test SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(runner_test PRIVATE shadermend_runner test_support ${CMOCKA_LIBRARY})
shadermend_stack_test(runner/runner COMMAND runner_test)
