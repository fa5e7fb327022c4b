// Times CUB's DeviceSelect on the job of `positions_into`, beside a copy that moves as many bytes.
// Sizes, densities and method are those of `bitrev bench`, so the two tables can be read together.
//
//   nvcc -O3 -arch=native cub_select.cu -o cub_select && ./cub_select

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <vector>

#include <cub/device/device_select.cuh>
#include <thrust/iterator/counting_iterator.h>

constexpr int LOG_BITS = 29;
constexpr int BITS = 1 << LOG_BITS;
constexpr int ROUNDS = 21;
constexpr int CALLS = 5;

static void check(cudaError_t status) {
    if (status != cudaSuccess) {
        std::fprintf(stderr, "error: %s\n", cudaGetErrorString(status));
        std::exit(2);
    }
}

template <class T> struct DeviceArray {
    T *data = nullptr;
    explicit DeviceArray(size_t len) { check(cudaMalloc(&data, len * sizeof(T))); }
    DeviceArray(const DeviceArray &) = delete;
    ~DeviceArray() { cudaFree(data); }
};

struct IsSet {
    const uint32_t *words;
    __device__ bool operator()(uint32_t position) const { return __ldg(words + position / 32) >> position % 32 & 1; }
};

template <class Work> static float milliseconds(Work enqueue) {
    cudaEvent_t start, end;
    check(cudaEventCreate(&start));
    check(cudaEventCreate(&end));
    check(cudaEventRecord(start));
    for (int call = 0; call < CALLS; ++call) check(enqueue());
    check(cudaEventRecord(end));
    check(cudaEventSynchronize(end));
    float elapsed;
    check(cudaEventElapsedTime(&elapsed, start, end));
    check(cudaEventDestroy(start));
    check(cudaEventDestroy(end));
    return elapsed / CALLS;
}

static float median(std::vector<float> times) {
    std::sort(times.begin(), times.end());
    return times[times.size() / 2];
}

static bool measure(unsigned percent) {
    DeviceArray<uint32_t> bitmap(BITS / 32), count(1);
    std::mt19937 random(1);
    std::vector<uint32_t> words(BITS / 32), expected;
    for (uint32_t position = 0; position < BITS; ++position) {
        if (random() % 100 < percent) {
            words[position / 32] |= 1u << position % 32;
            expected.push_back(position);
        }
    }
    check(cudaMemcpy(bitmap.data, words.data(), BITS / 8, cudaMemcpyHostToDevice));

    DeviceArray<uint32_t> positions(expected.size());
    size_t scratch_bytes = 0;
    auto select = [&](void *scratch) {
        thrust::counting_iterator<uint32_t> all(0);
        return cub::DeviceSelect::If(scratch, scratch_bytes, all, positions.data, count.data, BITS, IsSet{bitmap.data});
    };
    check(select(nullptr));
    const size_t copied = (BITS / 8 + expected.size() * 4) / 2;
    DeviceArray<char> scratch(scratch_bytes), from(copied), to(copied);

    std::vector<float> select_times, copy_times;
    for (int round = -1; round < ROUNDS; ++round) {
        const float selecting = milliseconds([&] { return select(scratch.data); });
        const float copying = milliseconds([&] { return cudaMemcpyAsync(to.data, from.data, copied, cudaMemcpyDeviceToDevice); });
        if (round < 0) continue; // The warm-up.
        select_times.push_back(selecting);
        copy_times.push_back(copying);
    }

    std::vector<uint32_t> actual(expected.size());
    check(cudaMemcpy(actual.data(), positions.data, actual.size() * 4, cudaMemcpyDeviceToHost));
    const float selecting = median(select_times), copying = median(copy_times);
    std::printf("cub::DeviceSelect::If     2^%d bits, %2u%% set    %9.3f%10.3f%15.0f%%%s\n", LOG_BITS, percent, selecting,
                copying, 100 * copying / selecting, actual == expected ? "" : "  MISMATCH");
    return actual == expected;
}

int main() {
    std::printf("%-26s%-22smedian ms   copy ms   speed of copy\n", "operation", "data");
    bool right = true;
    for (unsigned percent : {1, 10, 50}) right &= measure(percent);
    return right ? 0 : 1;
}
