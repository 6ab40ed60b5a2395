#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace slipway {

/// A tag taken apart into what changes from one release to the next and what stays. Tags with one `form` are a family.
struct TagShape {
    /// The tag with `9` for each number and `#` for each hash, less its pre-release: `v9.9-alpine`.
    std::string form;
    /// What the first number is. Numbers of different schemes do not compare.
    enum class Scheme { None, Version, Count, Calendar, Stamp } scheme = Scheme::None;
    std::vector<std::string> numbers; ///< Without leading zeros.
    std::string prerelease;           ///< `rc.1`
    std::size_t hashLength = 0;

    /// A part that has `hashLength` characters counts as a hash even if all of them are digits.
    static TagShape of(std::string_view tag, std::size_t hashLength = 0);
    /// The shape of the tag that a container runs. `tags` tell whether a row of digits is a hash.
    static TagShape ofCurrent(std::string_view tag, const std::vector<std::string>& tags);

    /// Names such as `latest` or `stable`, which have no successor.
    bool floats() const { return numbers.empty() && hashLength == 0; }
    /// By numbers, then by pre-release: negative, zero or positive.
    int compare(const TagShape& other) const;
};

} // namespace slipway
