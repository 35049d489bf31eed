set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/lib)

# shadermend_unit_tests([LIBRARY...]): each NAME_test.c of the calling folder as a cmocka program,
# which ctest knows as FOLDER/NAME.
function(shadermend_unit_tests)
    get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
    file(GLOB sources CONFIGURE_DEPENDS *_test.c)
    foreach(source ${sources})
        string(REGEX REPLACE ".*/(.*)_test\\.c" "\\1" name ${source})
        add_executable(${folder}_${name}_test ${source})
        target_link_libraries(${folder}_${name}_test PRIVATE ${ARGN} ${CMOCKA_LIBRARY})
        add_test(NAME ${folder}/${name} COMMAND ${folder}_${name}_test)
    endforeach()
endfunction()

add_subdirectory(support)

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
list(FILTER suites EXCLUDE REGEX "/support/CMakeLists.txt$")
foreach(suite ${suites})
    get_filename_component(folder ${suite} DIRECTORY)
    add_subdirectory(${folder})
endforeach()
