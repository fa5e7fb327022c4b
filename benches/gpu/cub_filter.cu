// The job of `filter_into` by CUB's `DeviceSelect::Flagged`: with an iterator over the bitmap as its flags, and with a
// byte for each flag, which is made beforehand and not timed.
//
//   nvcc -O3 -arch=native cub_filter.cu -o cub_filter && ./cub_filter

#include <numeric>
#include <random>

#include <cub/device/device_select.cuh>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include "timing.cuh"

constexpr int LOG_BYTES = 30;

struct IsSet {
    const uint32_t *words;
    __device__ bool operator()(uint32_t position) const { return __ldg(words + position / 32) >> position % 32 & 1; }
};

template <class T> static bool measure_density(const DeviceArray<T> &values, int log_len, unsigned percent) {
    const int len = 1 << log_len;
    std::mt19937_64 random(1);
    std::vector<uint32_t> words(len / 32);
    std::vector<uint8_t> flags(len);
    std::vector<T> expected;
    for (int position = 0; position < len; ++position) {
        if (random() % 100 >= percent) continue;
        words[position / 32] |= 1u << position % 32;
        flags[position] = 1;
        expected.push_back(position);
    }
    const DeviceArray<uint32_t> bitmap(words), count(1);
    const DeviceArray<uint8_t> bytes(flags);
    const DeviceArray<T> output(expected.size());

    const auto time = [&](const std::string &how, auto flags) {
        size_t scratch_bytes = 0;
        const auto run = [&](void *scratch) {
            return cub::DeviceSelect::Flagged(scratch, scratch_bytes, values.data, flags, output.data, count.data, len);
        };
        check(run(nullptr));
        DeviceArray<char> scratch(scratch_bytes);
        check(cudaMemset(output.data, 0xff, output.len * sizeof(T)));
        return measure("CUB by " + how + ", " + std::to_string(sizeof(T)) + "-byte elements",
                       "2^" + std::to_string(log_len) + " bits, " + std::to_string(percent) + "% set",
                       len / 8 + 2 * output.len * sizeof(T), [&] { return run(scratch.data); },
                       [&] { return output.read() == expected; });
    };
    const bool by_bits = time("bits", thrust::make_transform_iterator(thrust::counting_iterator<uint32_t>(0), IsSet{bitmap.data}));
    return time("bytes", bytes.data) && by_bits;
}

template <class T> static bool measure_type(int log_len) {
    std::vector<T> numbers(size_t{1} << log_len);
    std::iota(numbers.begin(), numbers.end(), T{0});
    const DeviceArray<T> values(numbers);
    bool right = true;
    for (unsigned percent : {1, 10, 50, 90}) right &= measure_density(values, log_len, percent);
    return right;
}

int main() {
    print_heading();
    const bool right = measure_type<uint32_t>(LOG_BYTES - 2);
    return measure_type<uint64_t>(LOG_BYTES - 3) && right ? 0 : 1;
}
