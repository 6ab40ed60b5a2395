#pragma once

#include "base/result.h"

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace slipway {

/// A semantic version, read as leniently as Flux and Helm do: `v1.2` and `150` are versions too.
struct SemVersion {
    std::array<std::uint64_t, 3> numbers{};
    std::string prerelease;

    static std::optional<SemVersion> parse(std::string_view text);
    /// By precedence: negative, zero or positive.
    int compare(const SemVersion& other) const;
};

/// A range in the syntax that Flux and Helm take, such as `~1.2`, `>=1.1, <2` or `^1 || 2.x`.
class SemRange {
public:
    /// Fails with `invalid-pattern`.
    static Result<SemRange> parse(std::string_view text);
    /// A pre-release is within only where the range itself names one, unless `anyPrerelease` is set.
    bool contains(const SemVersion& version, bool anyPrerelease = false) const;

private:
    struct Bound {
        std::string relation;
        SemVersion version;
        std::size_t stated = 0; ///< How many numbers come before the first that is `x` or left out.

        bool admits(const SemVersion& candidate) const;
    };
    using Alternative = std::vector<Bound>;

    static std::optional<Alternative> parseAlternative(std::string text);

    std::vector<Alternative> m_alternatives;
};

} // namespace slipway
