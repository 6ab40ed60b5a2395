#include "base/parallel.h"

#include <algorithm>
#include <atomic>
#include <thread>
#include <vector>

namespace slipway {

// Plain threads: a caller on a pool thread must not wait for that same pool.
void parallelFor(std::size_t count, const std::function<void(std::size_t)>& work, std::size_t grain) {
    std::atomic<std::size_t> next = 0;
    static const std::size_t cores = std::thread::hardware_concurrency();
    const std::size_t threads = std::min(cores, count / grain);
    // Neighbours go to one thread, since their results share cache lines.
    const std::size_t batch = std::clamp<std::size_t>(count / 256, 1, 64);
    const auto drain = [&] {
        for (std::size_t first = 0; (first = next.fetch_add(batch)) < count;)
            for (std::size_t index = first; index < std::min(first + batch, count); ++index)
                work(index);
    };
    std::vector<std::thread> others;
    for (std::size_t i = 1; i < threads; ++i)
        others.emplace_back(drain);
    drain();
    for (auto& thread : others)
        thread.join();
}

} // namespace slipway
