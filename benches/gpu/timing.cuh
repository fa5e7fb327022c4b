// Times a peer beside a copy that moves as many bytes. The method and the columns are those of `bitrev bench`,
// so the tables can be read together.

#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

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
    size_t len;

    explicit DeviceArray(size_t len) : len(len) { check(cudaMalloc(&data, len * sizeof(T))); }
    explicit DeviceArray(const std::vector<T> &values) : DeviceArray(values.size()) {
        check(cudaMemcpy(data, values.data(), len * sizeof(T), cudaMemcpyHostToDevice));
    }
    DeviceArray(const DeviceArray &) = delete;
    ~DeviceArray() { cudaFree(data); }

    std::vector<T> read() const {
        std::vector<T> values(len);
        check(cudaMemcpy(values.data(), data, len * sizeof(T), cudaMemcpyDeviceToHost));
        return values;
    }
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

static void print_heading() {
    std::printf("%-40s%-26smedian ms   copy ms   speed of copy\n", "operation", "data");
}

// Runs the work once and checks it, then times it. `moved` is the bytes that it must read plus those that it must
// write.
template <class Work, class Check>
static bool measure(const std::string &operation, const std::string &data, size_t moved, Work enqueue, Check is_right) {
    std::printf("%-40s%-26s", operation.c_str(), data.c_str());
    check(enqueue());
    if (!is_right()) {
        std::printf("MISMATCH\n");
        return false;
    }
    DeviceArray<char> from(moved / 2), to(moved / 2);
    std::vector<float> work_times, copy_times;
    for (int round = -1; round < ROUNDS; ++round) {
        const float working = milliseconds(enqueue);
        const float copying = milliseconds([&] { return cudaMemcpyAsync(to.data, from.data, from.len, cudaMemcpyDeviceToDevice); });
        if (round < 0) continue; // The warm-up.
        work_times.push_back(working);
        copy_times.push_back(copying);
    }
    const float working = median(work_times), copying = median(copy_times);
    std::printf("%9.3f%10.3f%15.0f%%\n", working, copying, 100 * copying / working);
    std::fflush(stdout);
    return true;
}
