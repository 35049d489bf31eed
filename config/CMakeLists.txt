# The built-in rules are read when the layer is built, by the same reader as any rule file. So the
# generator links all of this folder but the files that use its table.
set(table_users rules/built_in.c rules/search_order.c)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.c)
list(REMOVE_ITEM sources ${table_users} rules/generate_rule_table.c)
add_library(shadermend_rules STATIC ${sources})
target_link_libraries(shadermend_rules PUBLIC shadermend_passes)

include(CheckCSourceRuns)
if(NOT CMAKE_CROSSCOMPILING)
    check_c_source_runs("int main(void) { return 0; }" SHADERMEND_RUNS_ITS_PROGRAMS)
endif()

if(SHADERMEND_RUNS_ITS_PROGRAMS)
    add_executable(generate_rule_table rules/generate_rule_table.c)
    target_link_libraries(generate_rule_table PRIVATE shadermend_rules)
    set_target_properties(generate_rule_table PROPERTIES
                          RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    set(generator generate_rule_table)
else()
    # The table is C source and the same for every target, so this machine's own compiler serves.
    set(SHADERMEND_NATIVE_COMPILER cc CACHE STRING "In a cross build, a C compiler for this machine")
    set(native ${PROJECT_BINARY_DIR}/native)
    set(generator ${native}/config/generate_rule_table)
    include(ExternalProject)
    ExternalProject_Add(generate_rule_table
        SOURCE_DIR ${PROJECT_SOURCE_DIR} BINARY_DIR ${native}
        CONFIGURE_COMMAND ${CMAKE_COMMAND} -E env --unset=CC --unset=CFLAGS --unset=LDFLAGS
            --unset=CMAKE_TOOLCHAIN_FILE ${CMAKE_COMMAND} -G ${CMAKE_GENERATOR} <SOURCE_DIR>
            -DCMAKE_C_COMPILER=${SHADERMEND_NATIVE_COMPILER} -DCMAKE_BUILD_TYPE=None
            -DSHADERMEND_COMMAND=OFF -DSHADERMEND_LIBRARY=OFF -DSHADERMEND_SPIRV_TOOLS=OFF
            -DSHADERMEND_CJSON_SOURCE=${SHADERMEND_CJSON_SOURCE}
        BUILD_COMMAND ${CMAKE_COMMAND} --build . --target generate_rule_table
        BUILD_ALWAYS ON BUILD_BYPRODUCTS ${generator} INSTALL_COMMAND "")
endif()

add_custom_command(OUTPUT drivers.inc DEPENDS drivers.json generate_rule_table ${generator}
                   COMMAND ${generator} ${CMAKE_CURRENT_SOURCE_DIR}/drivers.json drivers.inc VERBATIM)
# A target of its own, or the command would wait for every library that shadermend_config links.
add_custom_target(rule_table DEPENDS drivers.inc)

add_library(shadermend_config STATIC ${table_users})
add_dependencies(shadermend_config rule_table)
target_link_libraries(shadermend_config PUBLIC shadermend_rules)
target_include_directories(shadermend_config PRIVATE ${PROJECT_BINARY_DIR})
