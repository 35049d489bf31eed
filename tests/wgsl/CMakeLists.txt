add_library(wgsl_test_support STATIC support/shape.c support/suite.c support/checked.c
            support/execution_case.c)
target_link_libraries(wgsl_test_support PUBLIC test_support shadermend_wgsl shadermend_cjson)

shadermend_unit_tests(wgsl_test_support)

foreach(suite cts_validation accept_valid)
    add_executable(wgsl_${suite} ${suite}.c)
    target_link_libraries(wgsl_${suite} PRIVATE wgsl_test_support)
    shadermend_test(wgsl/${suite} $<TARGET_FILE:wgsl_${suite}>)
endforeach()

add_subdirectory(lower)
add_subdirectory(runner)
