#!/usr/bin/env bash
# Tests another platform from x86-64 Linux: scripts/test_platform.sh TARGET [ARGUMENT...]
#
#   aarch64-unknown-linux-gnu   `cargo test` under qemu
#   x86_64-pc-windows-gnu       `cargo test` under Wine
#   aarch64-apple-darwin        `cargo check`
#   x86_64-pc-windows-msvc      `cargo check`
#
# The arguments go to cargo. Nothing is installed: a missing tool is named, with its Debian package.
set -euo pipefail
cd "$(dirname "$0")/.."

target=${1:-}
shift || true
options=(--locked --target "$target")
folder=$(realpath --canonicalize-missing "${CARGO_TARGET_DIR:-target}/$target")

fail() {
    echo "error: $*" >&2
    exit 2
}

# Takes a program, and the packages that bring it.
require() {
    command -v "$1" >/dev/null || fail "$1 is missing; on Debian, install ${*:2}"
}

# Sets one of cargo's options for the target.
configure() {
    local name=CARGO_TARGET_${target//-/_}_$1
    export "${name^^}=$2"
}

# Uses the target's standard library, or else builds it from source.
find_standard_library() {
    local libraries
    libraries=$(rustc --print sysroot)/lib/rustlib
    [[ ! -d $libraries/$target ]] || return 0
    [[ -d $libraries/src ]] || fail "run \`rustup target add $target\`, or install rust-src"
    export RUSTC_BOOTSTRAP=1
    options+=(-Zbuild-std)
}

under_qemu() {
    require aarch64-linux-gnu-gcc gcc-aarch64-linux-gnu libc6-dev-arm64-cross
    require qemu-aarch64 qemu-user
    find_standard_library
    configure linker aarch64-linux-gnu-gcc
    configure runner qemu-aarch64
    export QEMU_LD_PREFIX=/usr/aarch64-linux-gnu QEMU_CPU=neoverse-n1
    # qemu keeps a record of every address that has been mapped, and reuses none until they run out.
    export QEMU_RESERVED_VA=128G

    # qemu does not emulate the programs that a test starts.
    mkdir -p "$folder"
    export SUBPROBLEM=$folder/emulated
    printf '#!/bin/bash\nexec qemu-aarch64 %q "$@"\n' "$folder/debug/subproblem" >"$SUBPROBLEM"
    chmod +x "$SUBPROBLEM"

    # `ulimit -v` would cap qemu itself.
    [[ " $* " == *" -- "* ]] || set -- "$@" --
    cargo test "${options[@]}" "$@" --skip address_space
}

under_wine() {
    require x86_64-w64-mingw32-gcc gcc-mingw-w64-x86-64-win32
    require wine wine wine64
    find_standard_library
    configure runner wine
    # The main thread gets MSVC's stack, which is half of MinGW's.
    configure rustflags "-C link-arg=-Wl,--stack,$((1 << 20))"
    export WINEPREFIX=$folder/wine WINEPATH=$folder/libraries WINEDEBUG=-all LC_ALL=C.UTF-8

    # Rust seeds its hash maps from a library that Wine 8 lacks.
    mkdir -p "$WINEPATH"
    x86_64-w64-mingw32-gcc -shared -x c -o "$WINEPATH/bcryptprimitives.dll" - <<'END'
#include <windows.h>
#include <ntsecapi.h>
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE bytes, SIZE_T count) {
    return RtlGenRandom(bytes, count);
}
END
    cargo test "${options[@]}" "$@"
}

# Nothing is linked, so the dependencies' few lines of C and assembly need no compiler.
only_check() {
    find_standard_library
    mkdir -p "$folder"
    cat >"$folder/empty-archiver" <<'END'
#!/bin/bash
for word in "${@#[-/][oO][uU][tT]:}"; do [[ $word != *.a ]] || touch "$word"; done
END
    chmod +x "$folder/empty-archiver"
    export "CC_${target//-/_}=true" "AR_${target//-/_}=$folder/empty-archiver" PYO3_NO_PYTHON=1
    cargo check "${options[@]}" --package subproblem-cli --package subproblem-python "$@"
}

case $target in
aarch64-unknown-linux-gnu) under_qemu "$@" ;;
x86_64-pc-windows-gnu) under_wine "$@" ;;
aarch64-apple-darwin | x86_64-pc-windows-msvc) only_check "$@" ;;
*) fail "name one of these targets:"$'\n'"$(sed -n 's/^#   /  /p' "scripts/$(basename "$0")")" ;;
esac
