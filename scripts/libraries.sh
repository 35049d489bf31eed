# shellcheck shell=bash
# SPIRV-Tools, glslang and SPIRV-Cross, as the packages' companions link them. Source setup.sh and
# debian.sh first.

# Those of Debian 12 do not know the extensions that Proton's shaders use.
libraries_suite=trixie

# build_libraries PREFIX [CMAKE_ARGUMENT...]: once for each prefix, since it takes longer than all the
# rest. Debian's patches tie the libraries to one another's packages, so the sources are upstream's
# own. They would take our commit for their version.
build_libraries() {
    local prefix=$1 sources=${cache:?}/libraries-$libraries_suite-source
    local name names=(glslang spirv-cross spirv-headers spirv-tools)
    local -x GIT_DIR=/dev/null

    ! cmp --silent {packaging/libraries,"$prefix"}/CMakeLists.txt || return 0
    fetch_from_debian "$sources" "$libraries_suite" source "${names[@]}"
    say "Building ${names[*]} into $prefix, which takes about ten minutes"
    for name in "${names[@]}"; do
        mkdir -p "$prefix-build/$name"
        tar -xf "$sources/$name"_*.orig.tar.* --strip-components 1 --no-same-owner \
            -C "$prefix-build/$name"
    done
    quietly cmake -S packaging/libraries -B "$prefix-build/build" -G Ninja \
        -DSOURCES="$prefix-build" -DCMAKE_INSTALL_PREFIX="$prefix" "${@:2}"
    quietly cmake --build "$prefix-build/build" --parallel "${cores:?}" --target install
    cp packaging/libraries/CMakeLists.txt "$prefix/"
    rm -r "$prefix-build"
}

# gather_licenses FOLDER PREFIX: of all that is linked statically. The build installs cJSON's itself.
gather_licenses() {
    mkdir -p "$1"
    cp /usr/share/doc/libxxhash-dev/copyright "$1/xxHash"
    cp "$2"/licenses/* "$1/"
}
