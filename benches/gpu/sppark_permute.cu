// sppark's permutation kernel on 1 GiB, launched as its NTT launches it.
//
//   nvcc -O3 -arch=native -I SPPARK_HEADERS sppark_permute.cu -o sppark_permute && ./sppark_permute

// Its headers need some field, though the permutation only moves elements.
#define FEATURE_GOLDILOCKS
#include <ff/goldilocks.hpp>
#include <ntt/ntt.cuh>

#include "timing.cuh"

constexpr uint32_t LOG_WORDS = 28;

// Aligned as sppark aligns its fields of this size.
template <uint32_t WORDS> struct alignas(WORDS < 4 ? 4 * WORDS : 16) Element {
    uint32_t words[WORDS];
};

__global__ void number_words(uint32_t *words) {
    const uint32_t index = blockIdx.x * blockDim.x + threadIdx.x;
    words[index] = index;
}

__global__ void count_misplaced(const uint32_t *words, uint32_t element_words, uint32_t bits, uint32_t *misplaced) {
    const uint32_t index = blockIdx.x * blockDim.x + threadIdx.x;
    const uint32_t from = __brev(index / element_words) >> (32 - bits);
    if (words[index] != from * element_words + index % element_words) atomicAdd(misplaced, 1);
}

template <uint32_t WORDS> static bool measure_size(bool in_place) {
    using T = Element<WORDS>;
    constexpr uint32_t SIDE = 256 / sizeof(T), THREADS = SIDE > 32 ? SIDE : 32, BITS = LOG_WORDS - lg2(WORDS);
    const DeviceArray<uint32_t> source(1 << LOG_WORDS), other(1 << LOG_WORDS), misplaced(std::vector<uint32_t>{0});
    uint32_t *destination = in_place ? source.data : other.data;
    number_words<<<source.len / 256, 256>>>(source.data);
    check(cudaMemset(other.data, 0xff, other.len * 4));
    const auto permute = [&] {
        bit_rev_permutation_z<SIDE><<<(1 << BITS) / SIDE / THREADS, THREADS, THREADS * SIDE * sizeof(T)>>>(
            reinterpret_cast<T *>(destination), reinterpret_cast<const T *>(source.data), BITS);
        return cudaGetLastError();
    };
    const auto is_right = [&] {
        count_misplaced<<<source.len / 256, 256>>>(destination, WORDS, BITS, misplaced.data);
        return misplaced.read()[0] == 0;
    };
    return measure(in_place ? "sppark, in place" : "sppark, into another buffer", std::to_string(sizeof(T)) + "-byte elements",
                   2 * source.len * 4, permute, is_right);
}

int main() {
    print_heading();
    bool right = true;
    for (bool in_place : {true, false}) {
        right &= measure_size<1>(in_place);
        right &= measure_size<2>(in_place);
        right &= measure_size<4>(in_place);
        right &= measure_size<8>(in_place);
    }
    return right ? 0 : 1;
}
