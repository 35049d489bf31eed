find_path(Vulkan_INCLUDE_DIR vulkan/vk_layer.h REQUIRED)

# runner/ is a target of its own, since it links the loader and a layer must not.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(shadermend_vk STATIC ${sources})
target_include_directories(shadermend_vk SYSTEM PUBLIC ${Vulkan_INCLUDE_DIR})
target_link_libraries(shadermend_vk PUBLIC shadermend_config shadermend_header)
