#pragma once

#include "base/result.h"

#include <atomic>
#include <memory>

namespace slipway {

/// Asks long work to stop. Copies share one flag, and any thread may use them.
class Cancel {
public:
    void request() const { *m_requested = true; }
    bool requested() const { return *m_requested; }
    Status check() const { return requested() ? Status(fail("cancelled", "cancelled")) : Status(); }

private:
    std::shared_ptr<std::atomic<bool>> m_requested = std::make_shared<std::atomic<bool>>(false);
};

} // namespace slipway
