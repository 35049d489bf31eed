# shellcheck shell=bash disable=SC2154
# Windows, in both widths, with MinGW-w64. scripts/platform sources this.
#
# The tests run under Wine, on Khronos's own loader for Windows. Their driver is winevulkan, over the
# lavapipe of Linux.

# shellcheck source=scripts/archive.sh
. scripts/archive.sh

declare -A processors=([64]=x86_64 [32]=i686) builds=([64]=build-windows [32]=build-windows-32)
work=$PWD/build-windows/work

# toolchain WIDTH: sets `mingw` to CMake's arguments.
toolchain() {
    local tools=${processors[$1]}-w64-mingw32

    mingw=(
        -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_SYSTEM_PROCESSOR="${processors[$1]}"
        -DCMAKE_C_COMPILER="$tools-gcc-posix" -DCMAKE_CXX_COMPILER="$tools-g++-posix"
        -DCMAKE_RC_COMPILER="$tools-windres" --no-warn-unused-cli
    )
}

# build_loader FOLDER: vulkan-1.dll, to link against and to test with. It is never shipped.
build_loader() {
    local source=$1-build/source build=$1-build/build headers=$1-build/headers

    ! cmp --silent {tests/platforms/windows,"$1"}/loader.sed || return 0
    fetch_from_debian "$cache/vulkan-loader-source" trixie source vulkan-loader
    say "Building the Vulkan loader into $1"
    rm -rf "$1-build"
    mkdir -p "$1" "$1-build"
    cp -r "$cache/vulkan-loader-source/vulkan-loader" "$source"
    mkdir -p "$source/loader/generated"
    sed -i -f tests/platforms/windows/loader.sed "$source"/loader/loader{,_environment,_windows}.c

    quietly cmake -S "$source/vulkan-headers" -B "$headers" -G Ninja \
        -DVULKAN_HEADERS_ENABLE_{MODULE,TESTS}=OFF
    quietly cmake --install "$headers" --prefix "$headers"
    quietly cmake -S "$source" -B "$build" -G Ninja "${mingw[@]}" -DCMAKE_BUILD_TYPE=None \
        -D{CMAKE_PREFIX_PATH,VULKAN_HEADERS_INSTALL_DIR}="$headers" -DUSE_MASM=OFF \
        -DLOADER_CODEGEN=ON -DPython3_EXECUTABLE=/usr/bin/python3 \
        -DCMAKE_SHARED_LINKER_FLAGS='-static -Wl,--enable-stdcall-fixup'
    quietly cmake --build "$build" --target loader_codegen
    quietly cmake --build "$build" --parallel "$cores"
    mv "$build/loader/vulkan-1.dll" "$1/"
    cp tests/platforms/windows/loader.sed "$1/"
    rm -r "$1-build"
}

# build_width WIDTH CMAKE_ARGUMENT...
build_width() {
    local loader=$cache/loader-windows-$1
    local libraries=$cache/libraries-$libraries_suite-windows-${processors[$1]}

    toolchain "$1"
    build_loader "$loader"
    if [ -z "$quick" ]; then
        build_libraries "$libraries" "${mingw[@]}" -DCMAKE_CXX_FLAGS="-msse2 -mfpmath=sse"
        gather_licenses "$work/licenses" "$libraries"
    fi
    build_for_platform "${builds[$1]}" "${mingw[@]}" -DCMAKE_PREFIX_PATH="$libraries" \
        -D{SPIRV_HEADERS,Vulkan,XXHASH}_INCLUDE_DIR="$work/include" \
        -DVulkan_LIBRARY="$loader/vulkan-1.dll" "${@:2}"
}

# Debian's wine32 is for another architecture, so it is only unpacked. Each half of Wine seeks the
# other beside itself.
fetch_wine32() {
    local lib=$cache/wine32/usr/lib installed=/usr/lib/x86_64-linux-gnu/wine
    local narrow=$lib/i386-linux-gnu/wine wide=$lib/x86_64-linux-gnu/wine

    install_packages libc6-i386
    fetch_from_debian "$cache/wine32" bookworm i386 --with-dependencies libvulkan1 \
        mesa-vulkan-drivers wine32
    rm -rf "$wide" "$narrow/x86_64-windows"
    mkdir -p "$wide"
    cp -r "$installed/x86_64-unix" "$wide/"
    cp /usr/lib/wine/wine{,server}64 "$lib/wine/"
    cp "$installed/i386-windows/zlib1.dll" "$narrow/i386-windows/"
    ln -s "$installed/x86_64-windows" "$narrow/i386-windows" "$wide/"
    ln -s "$installed/x86_64-windows" "$narrow/"
}

install_packages "${build_packages[@]}" dpkg-dev g++-mingw-w64-{i686,x86-64}-posix \
    vulkan-validationlayers wine wine64 xvfb xxhash
gather_headers "$work/include" /usr
mkdir -p "$work/licenses"
cp /usr/share/doc/mingw-w64-common/copyright "$work/licenses/MinGW-w64"
build_width 64 -DSHADERMEND_LICENSES="$work/licenses"
build_width 32 -DSHADERMEND_LIBRARY_FOLDER=bin32
quietly cmake --install "${builds[32]}" --component layer --prefix "${builds[64]}"
build_native

# A quick build's zip is only for its tests.
[ -z "$quick" ] || package_folder=$work
pack "${builds[64]}" -windows.zip -D \
    CPACK_INSTALL_CMAKE_PROJECTS="$PWD/${builds[64]};Shadermend;ALL;/;$PWD/${builds[32]};Shadermend;layer;/"
SHADERMEND_TEST_ZIP=$(realpath "$package_folder"/*-windows.zip)

export SHADERMEND_TEST_TARGET=$PWD/${builds[64]} SHADERMEND_TEST_WIDTHS=64 SHADERMEND_TEST_ZIP
if [ -z "$quick" ]; then
    fetch_wine32
    SHADERMEND_TEST_WIDTHS="64 32"
fi

# shellcheck source=tests/platforms/windows/prefix.sh
. tests/platforms/windows/prefix.sh
run_tests tests/platforms/windows/*_test.py
for width in $SHADERMEND_TEST_WIDTHS; do
    SHADERMEND_TEST_TARGET=$PWD/${builds[$width]} run_tests tests/platforms/same_bytes_test.py
done
