# shellcheck shell=bash
# The layer as Android takes it, but built for this machine's processor and C library, and tested under
# Android 10's own loader over lavapipe. It takes no NDK, and gives nothing that a device could load.

folder=$PWD/build-android
android_source=${cache:?}/android-source

install_packages "${build_packages[@]:?}" binutils clang lld
fetch_from_debian "$android_source" bookworm upstream android-platform-frameworks-native
build run_spirv VkLayer_shadermend wgsl_example

say "Building Android's loader"
quietly cmake -S tests/platforms/android -B "$folder/tests" -G Ninja -DCMAKE_C_COMPILER=clang \
    -DCMAKE_CXX_COMPILER=clang++ -DANDROID_SOURCE="$android_source"
quietly cmake --build "$folder/tests" --parallel "${cores:?}"

build_for_platform "$folder" --toolchain "$PWD/tests/platforms/android/toolchain.cmake" \
    -DSTAND_INS="$folder/tests" -DSHADERMEND_SPIRV_TOOLS=OFF

export SHADERMEND_TEST_TARGET=$folder
run_tests tests/platforms/android/{library,loader}_test.py
