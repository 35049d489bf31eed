# A cross build has no cmocka. It builds these, which scripts/platform runs under an emulator.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
set(tests ${PROJECT_SOURCE_DIR}/tests)

add_library(test_support STATIC ${tests}/support/support.c)
target_link_libraries(test_support PUBLIC shadermend_base)

add_executable(run_spirv ${tests}/support/run_spirv.c)
target_link_libraries(run_spirv PRIVATE shadermend_runner test_support)

add_executable(write_programs ${tests}/audit/generate/write_programs.c ${tests}/audit/generate/programs.c)
target_link_libraries(write_programs PRIVATE shadermend_audit test_support)

if(WIN32)
    add_executable(scene ${tests}/bisect/scene.c)
    target_link_libraries(scene PRIVATE shadermend_runner test_support)

    add_executable(system_test ${tests}/platforms/windows/system_test.c)
    target_link_libraries(system_test PRIVATE test_support)

    add_executable(puppet ${tests}/platforms/windows/puppet.c)
    target_link_options(puppet PRIVATE -municode)
endif()
