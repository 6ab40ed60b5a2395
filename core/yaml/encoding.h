#pragma once

#include "base/result.h"

#include <string_view>

namespace slipway::yaml {

enum class Encoding { Utf8, Utf8WithMark, Utf16Little, Utf16Big };

struct DecodedText {
    std::string utf8; ///< Without a byte-order mark.
    Encoding encoding = Encoding::Utf8;
};

Result<DecodedText> decode(std::string bytes);
/// The inverse of decode, byte for byte.
std::string encode(std::string utf8, Encoding encoding);

} // namespace slipway::yaml
