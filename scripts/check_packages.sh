#!/usr/bin/env bash
# Installs the last commit in each of four ways, outside the checkout, and runs a recursion with it.
#
# What is checked is the packages' contents, so all are built in the dev profile and in one target
# folder. Cranelift is then built once, or not at all after `cargo test`.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$checkout/target}
export MATURIN_PEP517_ARGS="--profile dev"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
git clone --quiet "$checkout" clone

cat >paths.py <<'END'
from functools import cache


@cache
def paths(rows, cols):
    if rows == 1 or cols == 1:
        return 1
    return (paths(rows - 1, cols) + paths(rows, cols - 1)) % 1_000_000_007
END

# Fails unless the command's output has the text.
expect() {
    local text=$1 output
    shift
    output=$("$@")
    [[ $output == *"$text"* ]] || {
        echo "expected $text from $*, but got: ${output:0:500}" >&2
        return 1
    }
}

try_command() {
    expect 676801527 "$1" run paths.py 'paths(2000, 2000)'
    expect "<svg" "$1" explain paths.py 'paths(3, 3)' --html /dev/stdout
    expect "Fewest coins: 2" "$1" solve coin-change coins=1,3,4 amount=6
}

# Installs a requirement in a fresh virtual environment, and tries it there.
try_package() {
    python3 -m venv --clear environment
    environment/bin/pip install --quiet --no-cache-dir "$1"
    sed 's/^from functools/from subproblem/' paths.py - >swapped.py <<'END'
from importlib.resources import files
from subproblem.classics import coin_change

assert files("subproblem").joinpath("py.typed").is_file()
assert files("subproblem").joinpath("__init__.pyi").is_file()
assert "<svg" in paths.explain(3, 3).html
print(paths(2000, 2000), paths.report().strategy, coin_change([1, 3, 4], 6).value)
END
    expect "676801527 table 2" environment/bin/python -W error swapped.py
    try_command environment/bin/subproblem
}

cargo_install() {
    cargo install --quiet --locked --debug --root from-git --git "file://$checkout" subproblem-cli
    try_command from-git/bin/subproblem
}

crates() {
    local crate name options=()
    rm -f "$CARGO_TARGET_DIR"/package/*.crate
    (cd clone && cargo package --quiet --locked --no-verify --workspace \
        --exclude subproblem-python --exclude subproblem-playground)
    for crate in "$CARGO_TARGET_DIR"/package/*.crate; do
        name=$(basename "${crate%-*}")
        mkdir -p "crates/$name"
        tar --extract --touch --file "$crate" --strip-components 1 --directory "crates/$name"
        expect "Apache License" cat "crates/$name/LICENSE-APACHE" "crates/$name/LICENSE-MIT"
        # The unpacked crates stand in for the registry's.
        [[ $name == subproblem-cli ]] && continue
        options+=(--config "patch.crates-io.$name.path='$scratch/crates/$name'")
        options+=(--config "profile.dev.package.$name.opt-level=0")
    done
    # A packaged crate loses the workspace's profile.
    sed -n '/^\[profile/,$p' clone/Cargo.toml >profile.toml
    cargo build --quiet --manifest-path crates/subproblem-cli/Cargo.toml \
        --config profile.toml "${options[@]}"
    try_command "$CARGO_TARGET_DIR/debug/subproblem"
}

wheel() {
    python3 -m pip wheel --quiet --no-deps --wheel-dir wheels ./clone
    try_package wheels/subproblem-*-abi3-*.whl
}

pip_install() {
    try_package "git+file://$checkout"
}

routes=(cargo_install crates wheel pip_install)
(($# == 0)) || routes=("$@")
for route in "${routes[@]}"; do
    "$route"
    echo "ok: $route"
done
