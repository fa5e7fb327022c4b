#!/usr/bin/env bash
# Tests and times bitrev on this machine's GPU. Needs an NVIDIA driver and the CUDA toolkit, but no Rust.
#
#   run.sh [--no-gpu] [--ptx FILE] [REPORT]
#
# The most valuable steps come first, and each goes to REPORT, by default report.txt, as it runs. A step that is not
# done after 9 minutes in all has failed. The exit status is 1 if any step failed.
# --no-gpu tries the bundle itself: kernels run on the emulator, and the steps that need a GPU are left out.
# --ptx also checks and times another build of the product's kernels, such as Rust-CUDA's.
set -u
here=$(dirname "$0")
export BITREV_DEVICE=cuda
architecture=native
if [ "${1:-}" = --no-gpu ]; then
    BITREV_DEVICE=emulator
    architecture=sm_90
    shift
fi
other_build=
if [ "${1:-}" = --ptx ]; then
    other_build=${2:?--ptx needs a file}
    shift 2
fi
report=${1:-report.txt}
PATH=$PATH:/usr/local/cuda/bin
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
deadline=540
peers=(sppark_permute cub_positions cub_filter)
passed=0
failed=()

step() {
    printf '\n== [%d s] %s\n' "$SECONDS" "$*"
    if ((SECONDS < deadline)) && timeout $((deadline - SECONDS)) "$@"; then
        passed=$((passed + 1))
    else
        failed+=("$* (status $?)")
    fi
}

build_peers() {
    for peer in "${peers[@]}"; do
        step nvcc -O3 -arch="$architecture" -I "$here/peers/sppark" "$here/peers/$peer.cu" -o "$scratch/$peer"
    done
}

run_tests() {
    for test in "$here"/tests/*; do step "$test" --quiet; done
    step "$here/own-kernel-host" "$here/own-kernel.ptx"
}

try_other_build() {
    [ -n "$other_build" ] || return
    step "$here/bitrev" check --ptx "$other_build" --mib "$1"
    step "$here/bitrev" bench --ptx "$other_build" --mib "$1"
}

on_gpu() {
    step nvidia-smi --query-gpu=name,driver_version,memory.total --format=csv
    step "$here/bitrev" check --mib 1024
    step "$here/bitrev" bench
    build_peers
    for peer in "${peers[@]}"; do step "$scratch/$peer"; done
    run_tests
    try_other_build 1024
    step "$here/cudarc-filter"
    # Every buffer of `check` ends where its allocation does.
    for tool in memcheck racecheck synccheck initcheck; do
        step compute-sanitizer --error-exitcode 1 --report-api-errors no --tool "$tool" "$here/bitrev" check
    done
    # Indices, counts and bit positions past 2^32. It needs 17 GiB on the GPU and as much on the host.
    step "$here/bitrev" check --mib 8192
}

without_gpu() {
    echo "No GPU was used: kernels ran on the emulator. The peers, cudarc and compute-sanitizer did not run."
    step "$here/bitrev" check --mib 1
    step "$here/bitrev" bench --mib 1
    build_peers
    run_tests
    try_other_build 1
}

{
    if [ "$BITREV_DEVICE" = cuda ]; then on_gpu; else without_gpu; fi
    echo
    for command in "${failed[@]}"; do echo "FAILED: $command"; done
    echo "$passed passed, ${#failed[@]} failed, in $SECONDS s"
    [ ${#failed[@]} = 0 ]
} 2>&1 | tee "$report"
statuses=("${PIPESTATUS[@]}")
[ "${statuses[*]}" = "0 0" ]
