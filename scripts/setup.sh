# shellcheck shell=bash disable=SC2034
# What the scripts beside this file share. They source it, which moves them to the project's root.
# Downloads go into .cache/.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit
cache=$PWD/.cache
cores=$(nproc)

# By their names in Debian 12. These configure and build everything, and run the demonstration.
build_packages=(
    cmake g++ gcc glslang-dev glslang-tools libc6-dev libcmocka-dev libspirv-cross-c-shared-dev
    libvulkan-dev libxxhash-dev mesa-vulkan-drivers ninja-build patch python3 spirv-headers spirv-tools
)

# What the tests run besides.
test_packages=(
    binutils
    gfxreconstruct
    groff-base
    libcjson1
    locales
    mangohud
    pkgconf
    python3-jsonschema
    spirv-cross
    vulkan-validationlayers
    xxhash
    xz-utils
)

# From conda-forge.
current_packages=(
    libvulkan-headers=1.4.341.0 libvulkan-loader=1.4.341.0 mesa-lavapipe=26.2.3 ruff=0.16.9
    spirv-headers=1.4.350.0 spirv-tools=2026.2 vulkan-validation-layers=1.4.341.0
)

say() {
    printf '\n== %s\n' "$*"
}

# Runs a command, and shows its output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) || {
        printf '%s\n' "$output" >&2
        return 1
    }
}

as_root() {
    if [ "$(id -u)" = 0 ]; then
        "$@"
    elif command -v sudo >/dev/null; then
        sudo "$@"
    else
        echo "There is no sudo. Run this as root, and then try again: $*" >&2
        return 1
    fi
}

# Installs those that are missing. Another distribution is only told their names.
install_packages() {
    local package missing=()

    if ! grep -qsx 'ID=debian' /etc/os-release; then
        say "This is not Debian. If a step fails, install what Debian 12 calls: $*"
        return
    fi
    for package in "$@"; do
        dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
            missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    say "Installing ${missing[*]}"
    quietly as_root apt-get update
    quietly as_root env DEBIAN_FRONTEND=noninteractive apt-get install --yes \
        --no-install-recommends -o DPkg::Lock::Timeout=300 "${missing[@]}"
}

# install_prefix FOLDER PACKAGE...: packages of conda-forge, unless the folder has just these.
install_prefix() {
    local prefix=$1
    shift
    [ "$(cat "$prefix/packages.txt" 2>/dev/null)" != "$*" ] || return 0
    say "Installing $* from conda-forge"
    rm -rf "$prefix"
    quietly micromamba create --yes --prefix "$prefix" --override-channels -c conda-forge "$@" &&
        echo "$*" >"$prefix/packages.txt"
}

# Exports SHADERMEND_TEST_CURRENT, unless the caller has or there is no such stack to be had.
find_current_stack() {
    [ -z "${SHADERMEND_TEST_CURRENT:-}" ] || return 0
    if command -v micromamba >/dev/null && install_prefix "$cache/current" "${current_packages[@]}"
    then
        export SHADERMEND_TEST_CURRENT=$cache/current
    elif [ "${CI:-}" = true ]; then
        echo "CI needs the current stack, which micromamba installs." >&2
        return 1
    else
        say "Skipping the current loader, lavapipe and SPIRV-Tools, which micromamba installs"
    fi
}

# Exports SHADERMEND_TEST_CORPUS likewise. The corpora are other projects' files, so their archives
# are kept outside the repository.
find_corpora() {
    local archive name archives=${SHADERMEND_TEST_SHARED:-../shared}/corpus

    [ -z "${SHADERMEND_TEST_CORPUS:-}" ] || return 0
    if [ ! -d "$archives" ]; then
        say "Skipping the corpora: $archives does not exist"
        return
    fi
    export SHADERMEND_TEST_CORPUS=$cache/corpus
    mkdir -p "$SHADERMEND_TEST_CORPUS"
    for archive in "$archives"/*.xz; do
        name=$SHADERMEND_TEST_CORPUS/$(basename "$archive" .xz)
        [ ! "$name.unpacked" -nt "$archive" ] || continue
        case $name in
        *.tar) tar -xJf "$archive" --no-same-owner -C "$SHADERMEND_TEST_CORPUS" ;;
        *) xz -dc "$archive" >"$name" ;;
        esac
        touch "$name.unpacked"
    done
}

# gather_headers FOLDER VULKAN_PREFIX: our dependencies' headers, for a compiler with another C
# library. /usr/include itself would bring this machine's glibc with it.
gather_headers() {
    mkdir -p "$1"
    ln -sf /usr/include/{spirv,xxhash.h} "$2"/include/{vk_video,vulkan} "$1/"
}

# configure FOLDER [CMAKE_ARGUMENT...]. A folder that exists keeps its generator.
configure() {
    local folder=$1
    shift
    if command -v ninja >/dev/null; then
        export CMAKE_GENERATOR=Ninja
    fi
    quietly cmake -S . -B "$folder" "$@"
}

# build TARGET...: into build/. In CI a warning is an error.
build() {
    say "Building"
    configure build ${CI:+"-DSHADERMEND_WERROR=$CI"}
    quietly cmake --build build --parallel "$cores" --target "$@"
}
