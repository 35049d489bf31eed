# shellcheck shell=bash
# Files from the machine's own Debian mirror, without installing them. Source setup.sh first.

# Before the first `apt-get update` no source has a label, so the mirror is known by its name.
# shellcheck disable=SC2016
debian_mirror() {
    {
        apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' || true
        apt-get indextargets --no-release-info --format '$(REPO_URI)' |
            grep -E '/debian(\.list)?/?$' || true
    } 2>/dev/null | sed -n 1p | grep . || {
        echo "apt knows no Debian mirror. On Debian, run: apt-get update" >&2
        return 1
    }
}

# unpack_source PACKAGE FOLDER, from the files in the working folder. dpkg-source comes with dpkg-dev,
# which a machine that only has a compiler and CMake lacks.
unpack_source() {
    local name

    if command -v dpkg-source >/dev/null; then
        quietly dpkg-source --extract "$1"_*.dsc "$2"
        return
    fi
    mkdir "$2"
    tar -xf "$1"_*.orig.tar.* --strip-components 1 --no-same-owner -C "$2"
    if ! command -v patch >/dev/null; then
        echo "There is no patch program, so $1 goes without Debian's patches." >&2
        return
    fi
    cmake -E tar xf "$1"_*.debian.tar.*
    sed '/^#/d; /^$/d' debian/patches/series | while read -r name _; do
        quietly patch --directory "$2" --strip 1 --input "$PWD/debian/patches/$name"
    done
    rm -r debian
}

# fetch_from_debian FOLDER SUITE ARCHITECTURE|source|upstream [--with-dependencies] PACKAGE...: unpacks
# packages of a suite, such as bookworm, into FOLDER, unless it exists. `upstream` is one package's
# source without Debian's changes. apt gets lists of its own, so the machine's stay as they are. Several
# may run at once: each works in a folder of its own, and the first to finish gives FOLDER.
fetch_from_debian() (
    set -e
    local folder=$1 suite=$2 architecture=$3 work mirror package
    shift 3
    [ ! -d "$folder" ] || exit 0
    mirror=$(debian_mirror)
    mkdir -p "$(dirname "$folder")"
    work=$(mktemp --directory "$folder.XXXXXX")
    # shellcheck disable=SC2064
    trap "rm -rf ${work@Q}" EXIT
    apt=(
        quietly apt-get -o Dir::Etc::SourceList="$work/sources.list" -o Dir::Etc::SourceParts=/dev/null
        -o Dir::State::Lists="$work/lists" -o Dir::Cache="$work" -o Dir::State::Status=/dev/null
        -o Acquire::Languages=none
    )

    say "Fetching ${*#--with-dependencies} ($architecture) from Debian $suite"
    mkdir -p "$work"/{,lists/}partial "$work/unpacked"
    cd "$work"
    if [ "$architecture" = source ]; then
        echo "deb-src $mirror $suite main" >sources.list
        "${apt[@]}" update
        "${apt[@]}" source --download-only "$@"
        for package in "$@"; do
            unpack_source "$package" "unpacked/$package"
        done
    elif [ "$architecture" = upstream ]; then
        echo "deb-src $mirror $suite main" >sources.list
        "${apt[@]}" update
        "${apt[@]}" source --tar-only "$1"
        tar -xf "$1"_*.orig.tar.* --no-same-owner -C unpacked
    else
        echo "deb [arch=$architecture] $mirror $suite main" >sources.list
        apt+=(-o APT::Architecture="$architecture" -o APT::Architectures="$architecture")
        "${apt[@]}" update
        if [ "$1" = --with-dependencies ]; then
            "${apt[@]}" install --download-only --no-install-recommends --yes -o Debug::NoLocking=1 \
                -o Dir::Cache::Archives="$work" "${@:2}"
        else
            "${apt[@]}" download "$@"
        fi
        for package in *.deb; do
            dpkg-deb --extract "$package" unpacked
        done
    fi
    mv --no-target-directory unpacked "$folder" 2>/dev/null || [ -d "$folder" ]
)
