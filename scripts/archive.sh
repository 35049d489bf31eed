# shellcheck shell=bash disable=SC2034
# The recipe of the Linux archives, which are for any system with glibc 2.31 or later, and the
# packing of any package. Source setup.sh, debian.sh and libraries.sh first.

archive_packages=(patchelf xz-utils)
package_folder=build-package/out

# build_portable FOLDER VULKAN_PREFIX CMAKE_ARGUMENT..., with a compiler in CC that brings its own C
# library.
build_portable() {
    local headers=$1/headers

    say "Building in $1"
    gather_headers "$headers" "$2"
    CFLAGS="-isystem $headers" CXXFLAGS="-isystem $headers" configure "$1" \
        -D{SPIRV_HEADERS,Vulkan,XXHASH}_INCLUDE_DIR="$headers" \
        -DSHADERMEND_EXPLICIT_MANIFEST=OFF -DCMAKE_SKIP_RPATH=ON "${@:3}"
    quietly cmake --build "$1" --parallel "${cores:?}"
}

# build_for_archive TOOLCHAIN PROCESSOR LIBRARIES FOLDER VULKAN_PREFIX CMAKE_ARGUMENT...: all of the
# product. TOOLCHAIN has conda-forge's g++, whose libstdc++ is for an old glibc too.
build_for_archive() {
    local processor=$2 libraries=$3 folder=$4
    local -x CC=$1/bin/$processor-conda-linux-gnu-gcc CXX=$1/bin/$processor-conda-linux-gnu-g++
    local system=()

    [ "$processor" = "$(uname -m)" ] ||
        system=(-DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR="$processor")
    build_libraries "$libraries" "${system[@]}"
    gather_licenses "$folder/licenses" "$libraries"
    LDFLAGS="-static-libstdc++ -static-libgcc" build_portable "${@:4}" "${system[@]}" \
        -DCMAKE_PREFIX_PATH="$libraries" -DSHADERMEND_LICENSES="$folder/licenses" \
        -DCMAKE_LIBRARY_ARCHITECTURE="$processor-linux-gnu"
    # That compiler writes its own folder into whatever it links.
    patchelf --remove-rpath "$folder"/{bin,lib}/*
}

# pack FOLDER ENDING CPACK_ARGUMENT...: the build's package, into package_folder. It replaces
# those of that ending, and leaves the other platforms'.
pack() {
    local packed=$1/packed out=$package_folder

    say "Packing $1"
    rm -rf "$packed"
    rm -f "$out"/*"$2"
    quietly cpack --config "$1/CPackConfig.cmake" -B "$packed" "${@:3}"
    mkdir -p "$out"
    mv "$packed"/*"$2" "$out/"
    ls "$out"/*"$2"
}
