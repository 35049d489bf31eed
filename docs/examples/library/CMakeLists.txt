cmake_minimum_required(VERSION 3.20)
project(Example C)

find_package(Shadermend 0.2 REQUIRED)
find_package(Vulkan REQUIRED)

add_executable(example example.c)
target_link_libraries(example Shadermend::Library Vulkan::Vulkan)

add_executable(example_static example.c)
target_link_libraries(example_static Shadermend::StaticLibrary Vulkan::Vulkan)
