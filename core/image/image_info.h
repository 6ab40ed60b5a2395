#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace slipway {

/// Milliseconds since 1970, in UTC.
using Timestamp = std::int64_t;

Timestamp currentTime();
/// Reads RFC 3339. Go's zero time, which stands for "not set", gives nothing.
std::optional<Timestamp> parseTimestamp(const std::string& text);
/// RFC 3339, in UTC.
std::string timestampText(Timestamp time);
/// `just now`, `5 min ago`, `3 h ago`, `9 d ago`
std::string ageText(Timestamp time, Timestamp now = currentTime());

/// What a registry knows of one image. The labels and the annotations are foreign text.
struct ImageInfo {
    std::string digest;                 ///< Of the index, if there is one.
    std::vector<std::string> manifests; ///< The digests that the index lists.
    std::vector<std::string> platforms; ///< Such as `linux/arm64`; sorted, without attestations.
    /// The rest describes linux/amd64, or the first platform of an image that lacks it.
    std::string imageId;
    std::int64_t size = 0; ///< Compressed bytes.
    std::optional<Timestamp> created;
    std::map<std::string, std::string> labels;
    Timestamp fetched = 0; ///< When the registry last confirmed this.

    /// The source revision, where a label gives it.
    std::string revision() const;
    /// The source repository's web address, where a label gives one that starts with `https://`.
    std::string sourceUrl() const;
};

/// The platforms that `from` has and `to` lacks.
std::vector<std::string> lostPlatforms(const ImageInfo& from, const ImageInfo& to);
/// A web page with the source changes between two images; empty unless their labels tell.
std::string changesUrl(const ImageInfo& from, const ImageInfo& to);

} // namespace slipway
