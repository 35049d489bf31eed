# Included before the other suites, which use its functions. docs/testing.md describes them.
find_program(PYTHON python3 PATHS /usr/bin NO_DEFAULT_PATH)
find_program(PYTHON python3 REQUIRED)

add_library(test_support STATIC support.c)
target_link_libraries(test_support PUBLIC shadermend_base)

add_library(test_pass_list STATIC pass_list.c)
target_link_libraries(test_pass_list PUBLIC test_support shadermend_passes)

add_library(test_difference STATIC difference.c)
target_link_libraries(test_difference PUBLIC test_support shadermend_audit)

if(SHADERMEND_SPIRV_TOOLS)
    find_package(SPIRV-Tools-opt REQUIRED)
    add_library(test_judge STATIC judge.c)
    target_link_libraries(test_judge PUBLIC test_support PRIVATE SPIRV-Tools-opt)

    add_library(test_pass_check STATIC pass_check.c)
    target_link_libraries(test_pass_check PUBLIC test_judge test_pass_list)
endif()

add_executable(run_spirv run_spirv.c)
target_link_libraries(run_spirv PRIVATE shadermend_runner test_support)

# shadermend_test(NAME COMMAND...): a test that may skip, with the Python helpers on its path.
function(shadermend_test name)
    add_test(NAME ${name} COMMAND ${ARGN})
    set(environment PYTHONPATH=${PROJECT_SOURCE_DIR}/tests PYTHONDONTWRITEBYTECODE=1
                    SHADERMEND_TEST_BUILD=${PROJECT_BINARY_DIR})
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600
                                            ENVIRONMENT "${environment}")
endfunction()

# shadermend_stack_test(NAME [STACKS STACK...] COMMAND PROGRAM [ARGUMENT...]): the test NAME@STACK on
# each stack, `debian` and `current` by default. PROGRAM is a target, a Python file or a path.
function(shadermend_stack_test name)
    cmake_parse_arguments(PARSE_ARGV 1 test "" "" "STACKS;COMMAND")
    if(NOT test_STACKS)
        set(test_STACKS debian current)
    endif()
    list(POP_FRONT test_COMMAND program)
    if(TARGET ${program})
        set(program $<TARGET_FILE:${program}>)
    elseif(program MATCHES "\\.py$")
        get_filename_component(script ${program} ABSOLUTE)
        set(program ${PYTHON} ${script})
    endif()
    foreach(stack ${test_STACKS})
        shadermend_test(${name}@${stack} ${PROJECT_SOURCE_DIR}/tests/support/on-stack ${stack}
                        ${program} ${test_COMMAND})
    endforeach()
endfunction()

# shadermend_embed_glsl(TARGET SHADER...): the target may include NAME.STAGE.h, which defines the
# array of words NAME_STAGE.
find_program(GLSLANG glslangValidator REQUIRED)
function(shadermend_embed_glsl target)
    foreach(path ${ARGN})
        get_filename_component(shader ${path} NAME)
        string(MAKE_C_IDENTIFIER ${shader} name)
        set(version)
        if(shader MATCHES "\\.(task|mesh)$")
            set(version --target-env spirv1.4)
        endif()
        add_custom_command(OUTPUT ${shader}.h DEPENDS ${path}
                           COMMAND ${GLSLANG} --quiet -V ${version} --vn ${name}
                                   ${CMAKE_CURRENT_SOURCE_DIR}/${path} -o ${shader}.h)
        target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${shader}.h)
    endforeach()
    target_include_directories(${target} SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()
