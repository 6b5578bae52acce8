# shellcheck shell=bash
# What the checks share. Each starts at the top of the checkout, and keeps its files in `work`.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
readonly root=$PWD work=$PWD/target/ci repository=$PWD/target/ci/repository

step() {
    printf '\n== %s\n' "$*"
}

# Puts conda-forge packages first on the PATH. Usage: use_tools NAME PACKAGE...
use_tools() {
    local prefix=$work/tools/$1
    shift
    micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge "$@"
    PATH=$prefix/bin:$PATH
}

install_debian_packages() {
    local as_root=()
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" apt-get install -qq --yes "$@" >/dev/null
}

# Commits the checkout's files to `repository`, since cargo cannot fetch from a shallow checkout.
make_repository() {
    rm -rf "$repository"
    git init --quiet "$repository"
    git -C "$repository" --work-tree "$root" add --all
    git -C "$repository" -c user.name=CI -c user.email=ci@localhost commit --quiet --message Snapshot
}

# Enters a new package that runs every form. Usage: enter_user_package NAME MANIFEST_TAIL
enter_user_package() {
    local directory=$work/users/$1
    rm -rf "$directory"
    mkdir -p "$directory/src"
    cp "$root/tests/programs/every_form.rs" "$directory/src/main.rs"
    cd "$directory"
    printf '%s\n' '[package]' 'name = "user"' 'edition = "2024"' '[workspace]' '[dependencies]' "$2" \
        >Cargo.toml
}
