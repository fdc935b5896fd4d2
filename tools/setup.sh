# shellcheck shell=bash
# Set-up on Debian and Ubuntu, sourced by the other scripts. It installs only what is missing.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
python=$root/.venv/bin/python

fail() {
    echo "${0##*/}: $*" >&2
    exit 2
}

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# need_packages PACKAGE...
need_packages() {
    local package missing=()
    command -v dpkg-query >/dev/null || fail "this set-up is for Debian and Ubuntu; it needs $*"
    for package; do
        dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -x installed >/dev/null ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing ${missing[*]}" >&2
    ((EUID == 0)) || command -v sudo >/dev/null || fail "install them as root: sudo is missing"
    as_root apt-get update -qq >&2
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

need_build_packages() {
    need_packages cmake make gcc libc6-dev libsuitesparse-dev libopenblas-dev liblapacke-dev \
        libhdf5-dev zlib1g-dev libjansson-dev libcsv-dev libxxhash-dev libopenmpi-dev openmpi-bin
}

need_test_packages() {
    need_packages libcmocka-dev g++ pkg-config
}

pip_install() {
    "$python" -m pip install --quiet --disable-pip-version-check "$@" >&2
}

# need_python NAME: puts tools/requirements/NAME.txt into .venv.
need_python() {
    if ! "$python" -m pip --version &>/dev/null; then
        need_packages ca-certificates python3 python3-venv
        python3 -m venv --clear "$root/.venv"
    fi
    pip_install -r "$root/tools/requirements/$1.txt"
}

# need_peers NAME: a peer of tools/requirements/NAME.txt that cannot be installed here is left out.
need_peers() {
    local list=$root/tools/requirements/$1.txt peer
    pip_install -r "$list" 2>/dev/null && return
    while read -r peer; do
        pip_install "$peer" || echo "Going on without $peer" >&2
    done < <(grep -v '^#' "$list")
}

# build FOLDER [CMAKE_OPTION...]
build() {
    local folder=$1
    shift
    cmake -S "$root" -B "$folder" --log-level=WARNING "$@" >&2
    cmake --build "$folder" --parallel "$(nproc)" >&2
}

# The build for the tests lays out the Python package too.
need_build() {
    need_build_packages
    need_packages python3-dev
    build "$root/build" -DGLC_TESTS=ON -DGLC_PYTHON="$python"
}

# configure_with_clang FOLDER FLAGS [CMAKE_OPTION...]: for one of its sanitizers.
# Optimised and instrumented, the kernels would take many minutes to compile.
configure_with_clang() {
    need_build_packages
    need_test_packages
    need_packages clang libclang-rt-dev libomp-dev llvm
    CC=clang cmake -S "$root" -B "$1" --log-level=WARNING -DGLC_CUDA=OFF -DGLC_MPI=OFF \
        -DGLC_PYTHON="$python" -DCMAKE_BUILD_TYPE=None \
        -DCMAKE_C_FLAGS="-gline-tables-only $2" "${@:3}" >&2
}

# run_benchmark PYTHON MODULE [ARGUMENT...]: OpenBLAS picks its own kernels, on both sides.
run_benchmark() {
    exec env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE \
        PYTHONPATH="$root/tools${PYTHONPATH:+:$PYTHONPATH}" "$1" -u -m "benchmark.$2" "${@:3}"
}
