// The job of `positions_into`, as a CUB user would write it: a selection over single bits, and a scan of each
// word's count that is then expanded, by a thread or by a warp per word.
//
//   nvcc -O3 -arch=native cub_positions.cu -o cub_positions && ./cub_positions

#include <random>

#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include "timing.cuh"

constexpr int LOG_BITS = 29;
constexpr int BITS = 1 << LOG_BITS;
constexpr int THREADS = 256;

struct IsSet {
    const uint32_t *words;
    __device__ bool operator()(uint32_t position) const { return __ldg(words + position / 32) >> position % 32 & 1; }
};

struct Ones {
    template <class Word> __device__ uint32_t operator()(Word word) const { return __popcll(word); }
};

template <class Word> __global__ void expand_by_thread(const Word *words, const uint32_t *starts, uint32_t *positions) {
    const uint32_t index = blockIdx.x * THREADS + threadIdx.x;
    Word word = words[index];
    for (uint32_t at = starts[index]; word != 0; word &= word - 1) {
        positions[at++] = index * 8 * sizeof(Word) + (sizeof(Word) == 8 ? __ffsll(word) : __ffs(word)) - 1;
    }
}

// Each lane takes a bit, so that the stores coalesce.
template <class Word> __global__ void expand_by_warp(const Word *words, const uint32_t *starts, uint32_t *positions) {
    const uint32_t index = blockIdx.x * THREADS + threadIdx.x, lane = threadIdx.x % 32, own_start = starts[index];
    const Word own_word = words[index];
#pragma unroll
    for (uint32_t owner = 0; owner < 32; ++owner) {
        const Word word = __shfl_sync(~0u, own_word, owner);
        const uint32_t start = __shfl_sync(~0u, own_start, owner);
#pragma unroll
        for (uint32_t half = 0; half < sizeof(Word) / 4; ++half) {
            const uint32_t bit = 32 * half + lane;
            if (word >> bit & 1) {
                positions[start + Ones{}(word & ((Word{1} << bit) - 1))] = (index - lane + owner) * 8 * sizeof(Word) + bit;
            }
        }
    }
}

struct Job {
    std::string name;
    const DeviceArray<uint32_t> &bitmap, &positions;
    const std::vector<uint32_t> &expected;

    // `run` is called as CUB's functions are: first to learn the size of its scratch space.
    template <class Run> bool time(const std::string &method, Run run) const {
        size_t scratch_bytes = 0;
        check(run(nullptr, scratch_bytes));
        DeviceArray<char> scratch(scratch_bytes);
        check(cudaMemset(positions.data, 0xff, positions.len * 4));
        return measure(method, name, (bitmap.len + positions.len) * 4, [&] { return run(scratch.data, scratch_bytes); },
                       [&] { return positions.read() == expected; });
    }

    bool select() const {
        DeviceArray<uint32_t> count(1);
        return time("CUB select, bit by bit", [&](void *scratch, size_t &bytes) {
            const thrust::counting_iterator<uint32_t> all(0);
            return cub::DeviceSelect::If(scratch, bytes, all, positions.data, count.data, BITS, IsSet{bitmap.data});
        });
    }

    template <class Word> bool scan(const std::string &how, void (*expand)(const Word *, const uint32_t *, uint32_t *)) const {
        const auto words = reinterpret_cast<const Word *>(bitmap.data);
        const int len = BITS / 8 / sizeof(Word);
        DeviceArray<uint32_t> starts(len);
        return time("CUB scan of u" + std::to_string(8 * sizeof(Word)) + ", " + how, [&](void *scratch, size_t &bytes) {
            check(cub::DeviceScan::ExclusiveSum(scratch, bytes, thrust::make_transform_iterator(words, Ones{}), starts.data, len));
            if (scratch != nullptr) expand<<<len / THREADS, THREADS>>>(words, starts.data, positions.data);
            return cudaGetLastError();
        });
    }
};

static bool measure_density(unsigned percent) {
    std::mt19937_64 random(1);
    std::geometric_distribution<uint32_t> gap(percent / 100.0);
    std::vector<uint32_t> words(BITS / 32), expected;
    for (uint32_t position = gap(random); position < BITS; position += 1 + gap(random)) {
        words[position / 32] |= 1u << position % 32;
        expected.push_back(position);
    }
    const DeviceArray<uint32_t> bitmap(words), positions(expected.size());
    const Job job{"2^" + std::to_string(LOG_BITS) + " bits, " + std::to_string(percent) + "% set", bitmap, positions, expected};
    bool right = job.select();
    right &= job.scan("thread per word", expand_by_thread<uint32_t>);
    right &= job.scan("thread per word", expand_by_thread<uint64_t>);
    right &= job.scan("warp per word", expand_by_warp<uint32_t>);
    right &= job.scan("warp per word", expand_by_warp<uint64_t>);
    return right;
}

int main() {
    print_heading();
    bool right = true;
    for (unsigned percent : {1, 10, 50}) right &= measure_density(percent);
    return right ? 0 : 1;
}
