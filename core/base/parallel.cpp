#include "base/parallel.h"

#include <algorithm>
#include <atomic>
#include <thread>
#include <vector>

namespace slipway {

// Plain threads: a caller on a pool thread must not wait for that same pool.
void parallelFor(std::size_t count, const std::function<void(std::size_t)>& work, std::size_t grain) {
    std::atomic<std::size_t> next = 0;
    const auto drain = [&] {
        for (std::size_t index = 0; (index = next++) < count;)
            work(index);
    };
    const std::size_t threads = std::min<std::size_t>(std::thread::hardware_concurrency(), count / grain);
    std::vector<std::thread> others;
    for (std::size_t i = 1; i < threads; ++i)
        others.emplace_back(drain);
    drain();
    for (auto& thread : others)
        thread.join();
}

} // namespace slipway
