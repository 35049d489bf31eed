# What a build with the NDK's android.toolchain.cmake needs, before any folder is read.

if(DEFINED ANDROID_PLATFORM_LEVEL AND ANDROID_PLATFORM_LEVEL LESS 24)
    message(FATAL_ERROR "Android has Vulkan from API level 24: pass -DANDROID_PLATFORM=24 or later")
endif()

# borrow_headers(VARIABLE HEADER ENTRY...): sets the variable that a later find_path() would, which
# the toolchain confines to the NDK. These headers suit any system, so this machine's serve. They are
# copied, since /usr/include itself would bring glibc's along.
function(borrow_headers variable header)
    set(copies ${PROJECT_BINARY_DIR}/headers)
    if(${variable})
        return()
    endif()
    find_path(HOST_${variable} ${header} PATHS ENV VULKAN_SDK /usr/local /usr PATH_SUFFIXES include
              NO_CMAKE_FIND_ROOT_PATH REQUIRED)
    list(TRANSFORM ARGN PREPEND ${HOST_${variable}}/)
    file(COPY ${ARGN} DESTINATION ${copies} FOLLOW_SYMLINK_CHAIN)
    set(${variable} ${copies} PARENT_SCOPE)
endfunction()

borrow_headers(XXHASH_INCLUDE_DIR xxhash.h xxhash.h)
borrow_headers(SPIRV_HEADERS_INCLUDE_DIR spirv/unified1/spirv.h spirv)
borrow_headers(Vulkan_INCLUDE_DIR vulkan/vk_layer.h vulkan vk_video)
