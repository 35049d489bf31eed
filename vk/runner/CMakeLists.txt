find_package(Vulkan REQUIRED)

shadermend_folder(runner Vulkan::Vulkan shadermend_header)

# Some builds of lavapipe call libm from generated code without loading it, so a program that runs
# shaders links it even if it calls nothing there.
if(NOT WIN32)
    target_link_libraries(shadermend_runner PUBLIC -Wl,--push-state,--no-as-needed,-lm,--pop-state)
endif()
