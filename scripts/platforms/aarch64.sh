# shellcheck shell=bash disable=SC2154
# AArch64 Linux. scripts/platform sources this.
#
# The tests run under qemu-user, on Debian 12's loader and lavapipe for that processor.

# shellcheck source=scripts/archive.sh
. scripts/archive.sh

target=$PWD/build-aarch64
sysroot=$cache/sysroot-arm64

# The two kinds of build share a folder but not a compiler, so each starts --fresh.
common=(--fresh -DVulkan_LIBRARY="$sysroot/usr/lib/aarch64-linux-gnu/libvulkan.so.1")

# Another compiler and no optimisation make equal bytes a stronger check, and a quick one.
build_with_clang() {
    install_packages clang-14 libc6-dev-arm64-cross libgcc-12-dev-arm64-cross lld-14
    CC=clang-14 LDFLAGS=-fuse-ld=lld-14 build_for_platform "$target" "${common[@]}" \
        -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
        -DCMAKE_C_COMPILER_TARGET=aarch64-linux-gnu
}

# The loader that it links against wants a newer glibc than the command does. The emulator prints
# the man page.
build_and_pack() {
    local toolchain=$cache/toolchain-aarch64

    install_packages "${archive_packages[@]}"
    install_prefix "$toolchain" gxx_impl_linux-aarch64=14.3 sysroot_linux-aarch64=2.28
    build_for_archive "$toolchain" aarch64 "$cache/libraries-$libraries_suite-aarch64" "$target" \
        /usr "${common[@]}" -DCMAKE_CROSSCOMPILING_EMULATOR="qemu-aarch64;-L;$sysroot" \
        -DCMAKE_EXE_LINKER_FLAGS_INIT=-Wl,--allow-shlib-undefined
    pack "$target" -linux-aarch64.tar.xz -G TXZ
}

install_packages "${build_packages[@]}" binutils qemu-user xxhash
fetch_from_debian "$sysroot" bookworm arm64 --with-dependencies libvulkan1 mesa-vulkan-drivers
if [ -n "$quick" ]; then
    build_with_clang
else
    build_and_pack
fi
build_native

export SHADERMEND_TEST_TARGET=$target SHADERMEND_TEST_EMULATOR=qemu-aarch64 QEMU_LD_PREFIX=$sysroot
run_tests tests/platforms/aarch64/*_test.py tests/platforms/same_bytes_test.py
