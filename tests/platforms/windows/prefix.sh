# shellcheck shell=bash disable=SC2154
# Gives the shell that sources it a new Wine prefix until it exits. The prefix has Khronos's loader in
# place of Wine's own, and a user with an awkward name. WINELOADER starts a Windows program.

for name in $(compgen -e | grep -E '^(VK_|WINE|SHADERMEND|XDG_|MESA_)' | grep -v ^SHADERMEND_TEST_); do
    unset "$name"
done
home=$(mktemp --directory)
export HOME=$home USER='Jörg 試験' LC_ALL=C.UTF-8 MESA_SHADER_CACHE_DISABLE=true XDG_RUNTIME_DIR=$home
export WINEPREFIX=$home/prefix WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=;vulkan-1=n'

# VK_ variables steer the Linux loader beneath, which must bring no layer of ours.
export VK_DRIVER_FILES=/usr/share/vulkan/icd.d/lvp_icd.x86_64.json VK_LOADER_LAYERS_DISABLE='~implicit~'

programs=/usr/lib/wine
export WINELOADER=$programs/wine64
if [[ $SHADERMEND_TEST_WIDTHS = *32* ]]; then
    root=$cache/wine32
    programs=$root/usr/lib/wine
    sed "s#/usr/lib#$root&#" "$root/usr/share/vulkan/icd.d/lvp_icd.i686.json" >"$home/lavapipe.json"
    export WINELOADER=$programs/wine VK_DRIVER_FILES+=:$home/lavapipe.json
    export LD_LIBRARY_PATH=$root/usr/lib/i386-linux-gnu:$root/lib/i386-linux-gnu
fi
export WINESERVER=$programs/wineserver64

# Debian's Wine has no preloader, so now and then a random heap lands on an address that Windows fixes,
# and the program does not start. Some containers forbid the remedy.
fixed_addresses=(setarch --addr-no-randomize)
"${fixed_addresses[@]}" true 2>/dev/null || fixed_addresses=()
export SHADERMEND_TEST_EMULATOR="${fixed_addresses[*]} ${WINELOADER@Q}"

mkdir "$WINEPREFIX"
mkfifo "$home/display"
Xvfb -displayfd 3 -nolisten tcp 3>"$home/display" &>/dev/null &
server=$!
trap '"$WINESERVER" --kill; "$WINESERVER" --wait; kill "$server"; rm -rf "$home"' EXIT
DISPLAY=:$(head -1 "$home/display")
export DISPLAY

# Wine's services would keep a pipe open for ever.
{
    "$WINESERVER" --persistent
    timeout 300 "${fixed_addresses[@]}" "$programs/wine64" wineboot --init
    # Wine closes its desktop after the last window, and a program that starts meanwhile waits long.
    "${fixed_addresses[@]}" "$programs/wine64" notepad &
} </dev/null &>/dev/null
cp "$cache/loader-windows-64/vulkan-1.dll" "$WINEPREFIX/drive_c/windows/system32/"
if [[ $SHADERMEND_TEST_WIDTHS = *32* ]]; then
    cp "$cache/loader-windows-32/vulkan-1.dll" "$WINEPREFIX/drive_c/windows/syswow64/"
fi
