#!/usr/bin/env bash
# Tests and times bitrev on this machine's GPU. Needs an NVIDIA driver and the CUDA toolkit, but no Rust.
#
#   run.sh [--no-gpu] [REPORT]
#
# Everything goes to REPORT, by default report.txt. The exit status is 1 if any step failed.
# --no-gpu tries the bundle itself: kernels run on the emulator, and the steps that need a GPU are left out.
set -u
here=$(dirname "$0")
export BITREV_DEVICE=cuda
if [ "${1:-}" = --no-gpu ]; then
    BITREV_DEVICE=emulator
    shift
fi
report=${1:-report.txt}
PATH=$PATH:/usr/local/cuda/bin
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
passed=0
failed=()

step() {
    printf '\n== %s\n' "$*"
    if "$@"; then passed=$((passed + 1)); else failed+=("$*"); fi
}

run_tests() {
    step "$here/bitrev" check
    for test in "$here"/tests/*; do step "$test" --quiet; done
}

sanitize() {
    step compute-sanitizer --error-exitcode 1 --report-api-errors no --tool "$@"
}

on_gpu() {
    step nvidia-smi --query-gpu=name,driver_version,memory.total --format=csv
    run_tests
    # Not `trap`, which faults on purpose.
    for test in each permute bitmap; do sanitize memcheck "$here/tests/$test" --quiet; done
    for tool in racecheck synccheck; do sanitize "$tool" "$here/bitrev" check; done
    step "$here/bitrev" bench
    step nvcc -O3 -arch=native "$here/cub_select.cu" -o "$scratch/cub_select"
    step "$scratch/cub_select"
}

without_gpu() {
    echo "No GPU was used: kernels ran on the emulator, and compute-sanitizer and the CUB benchmark did not run."
    run_tests
    step "$here/bitrev" bench --mib 1
    step nvcc -O3 -arch=sm_90 -c "$here/cub_select.cu" -o "$scratch/cub_select.o"
}

{
    if [ "$BITREV_DEVICE" = cuda ]; then on_gpu; else without_gpu; fi
    echo
    for command in "${failed[@]}"; do echo "FAILED: $command"; done
    echo "$passed passed, ${#failed[@]} failed"
    [ ${#failed[@]} = 0 ]
} 2>&1 | tee "$report"
statuses=("${PIPESTATUS[@]}")
[ "${statuses[*]}" = "0 0" ]
