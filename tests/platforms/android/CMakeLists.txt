# The part of Android that the tests need, built for this machine: Android 10's own loader over a
# Linux driver, a stand-in for liblog and the properties, and a second layer.
cmake_minimum_required(VERSION 3.20)
project(AndroidOnTheHost LANGUAGES C CXX)

set(ANDROID_SOURCE "" CACHE PATH "Android's frameworks/native")
set(vulkan ${ANDROID_SOURCE}/vulkan)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
add_link_options(LINKER:-z,defs LINKER:-Bsymbolic)

add_library(log SHARED liblog.c)
target_include_directories(log PUBLIC include)

add_library(VkLayer_witness MODULE witness.c)
target_include_directories(VkLayer_witness SYSTEM PRIVATE ${vulkan}/include)
target_link_libraries(VkLayer_witness PRIVATE log)
set_target_properties(VkLayer_witness PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/layers)

# loader/platform.hpp has what these would declare.
foreach(header android-base/properties android-base/strings android/dlext
               android/hardware/configstore/1.0/ISurfaceFlingerConfigs configstore/Utils
               cutils/native_handle cutils/properties graphicsenv/GraphicsEnv hardware/hardware log/log
               nativebridge/native_bridge nativeloader/native_loader utils/Timers utils/Trace utils/Vector
               ziparchive/zip_archive)
    file(CONFIGURE OUTPUT empty/${header}.h CONTENT "")
endforeach()

# There is no window, so each function of swapchain.h aborts.
file(READ ${vulkan}/libvulkan/swapchain.h swapchain)
string(REPLACE ");" ") { abort(); }" swapchain "${swapchain}")
file(CONFIGURE OUTPUT no_swapchain.cpp CONTENT "${swapchain}" @ONLY)

set(sources api api_gen debug_report driver driver_gen layers_extensions stubhal)
list(TRANSFORM sources REPLACE .+ ${vulkan}/libvulkan/\\0.cpp)
add_library(vulkan SHARED ${sources} loader/hal.cpp ${PROJECT_BINARY_DIR}/no_swapchain.cpp)
target_include_directories(vulkan PRIVATE ${PROJECT_BINARY_DIR}/empty ${vulkan}/include)
target_compile_definitions(vulkan PRIVATE VK_USE_PLATFORM_ANDROID_KHR VK_NO_PROTOTYPES)
target_compile_options(vulkan PRIVATE -w)
target_precompile_headers(vulkan PRIVATE loader/platform.hpp)
target_link_libraries(vulkan PRIVATE log ${CMAKE_DL_LIBS})
# Under the name of Khronos's, so that a Linux program takes it from LD_LIBRARY_PATH.
set_target_properties(vulkan PROPERTIES SOVERSION 1 CXX_VISIBILITY_PRESET hidden)
