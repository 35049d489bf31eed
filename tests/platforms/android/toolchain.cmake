# Stands in for the NDK's android.toolchain.cmake: the same system name, confined searches, compiler and
# linker, but for this machine's processor and C library. STAND_INS is the build of this folder.
set(ANDROID TRUE)
set(ANDROID_PLATFORM_LEVEL 24)
set(CMAKE_SYSTEM_NAME Android)
set(CMAKE_SYSTEM_VERSION 1) # CMake then looks for no NDK.
set(CMAKE_SYSTEM_PROCESSOR ${CMAKE_HOST_SYSTEM_PROCESSOR})

set(CMAKE_FIND_ROOT_PATH ${CMAKE_CURRENT_LIST_DIR})
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
foreach(kind INCLUDE LIBRARY PACKAGE)
    set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()

set(CMAKE_C_COMPILER clang)
set(CMAKE_C_FLAGS_INIT -D__ANDROID__)
set(CMAKE_C_STANDARD_INCLUDE_DIRECTORIES ${CMAKE_CURRENT_LIST_DIR}/include)
set(CMAKE_MODULE_LINKER_FLAGS_INIT
    "-fuse-ld=lld -Wl,--no-undefined,--no-undefined-version,--fatal-warnings -L'${STAND_INS}/lib'")
set(CMAKE_SHARED_LINKER_FLAGS_INIT ${CMAKE_MODULE_LINKER_FLAGS_INIT})
