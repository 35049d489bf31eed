# shellcheck shell=bash
# Files from the machine's own Debian mirror, without installing them. Source setup.sh first.

debian_mirror() {
    # shellcheck disable=SC2016
    apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p | grep . || {
        echo "apt knows no Debian mirror. On Debian, run: apt-get update" >&2
        return 1
    }
}

# fetch_from_debian FOLDER ARCHITECTURE|source PACKAGE...: unpacks packages of Debian 12 into FOLDER,
# unless it exists. apt gets lists of its own, so the machine's stay as they are.
fetch_from_debian() (
    set -e
    local folder=$1 architecture=$2 work=$1.partial mirror package
    shift 2
    [ ! -d "$folder" ] || exit 0
    mirror=$(debian_mirror)
    apt=(
        quietly apt-get -o Dir::Etc::SourceList="$work/sources.list" -o Dir::Etc::SourceParts=/dev/null
        -o Dir::State::Lists="$work/lists" -o Dir::Cache="$work" -o Dir::State::Status=/dev/null
        -o Acquire::Languages=none
    )

    say "Fetching $* ($architecture) from Debian"
    rm -rf "$work"
    mkdir -p "$work/lists/partial" "$work/unpacked"
    cd "$work"
    if [ "$architecture" = source ]; then
        echo "deb-src $mirror bookworm main" >sources.list
        "${apt[@]}" update
        "${apt[@]}" source --download-only "$@"
        for package in "$@"; do
            quietly dpkg-source --extract "$package"_*.dsc "unpacked/$package"
        done
    else
        echo "deb [arch=$architecture] $mirror bookworm main" >sources.list
        apt+=(-o APT::Architecture="$architecture")
        "${apt[@]}" update
        "${apt[@]}" download "$@"
        for package in *.deb; do
            dpkg-deb --extract "$package" unpacked
        done
    fi
    mv unpacked "$folder"
    rm -r "$work"
)
