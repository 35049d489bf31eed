file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_executable(shadermend ${sources})
target_link_libraries(shadermend PRIVATE shadermend_audit shadermend_library shadermend_vk shadermend_runner
                      $<TARGET_NAME_IF_EXISTS:shadermend_spirv_tools> $<TARGET_NAME_IF_EXISTS:shadermend_glsl_tools>)

string(REPLACE . , first_loader ${SHADERMEND_FIRST_LOADER_WITHOUT_EXPLICIT_MANIFEST})
set_property(SOURCE commands/install.c commands/uninstall.c PROPERTY COMPILE_DEFINITIONS
    SHADERMEND_LAYER_FILE="$<TARGET_FILE_NAME:VkLayer_shadermend>"
    SHADERMEND_FIRST_LOADER_WITHOUT_EXPLICIT_MANIFEST=${first_loader})
