file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/runner/[^/]*$")
add_executable(shadermend ${sources})
target_link_libraries(shadermend PRIVATE shadermend_layer shadermend_mend shadermend_runner
                      $<TARGET_NAME_IF_EXISTS:shadermend_spirv_tools>)
