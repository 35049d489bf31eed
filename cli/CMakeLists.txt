file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_executable(shadermend ${sources})
target_link_libraries(shadermend PRIVATE shadermend_base
                      $<TARGET_NAME_IF_EXISTS:shadermend_spirv_tools>)
