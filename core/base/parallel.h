#pragma once

#include <cstddef>
#include <functional>

namespace slipway {

/// Calls `work` with every index below `count`, on every core, and waits. `grain` is the fewest calls that are
/// worth a thread.
void parallelFor(std::size_t count, const std::function<void(std::size_t)>& work, std::size_t grain = 1);

} // namespace slipway
