#pragma once

#include "patch/file_change.h"

#include <cstdint>
#include <string_view>

namespace slipway {

struct DiffLine {
    enum class Kind : std::uint8_t { Context, Removed, Added };

    Kind kind = Kind::Context;
    int oldNumber = 0; ///< From 1; 0 on the side that lacks the line.
    int newNumber = 0;
    std::uint32_t offset = 0;
    std::uint32_t length = 0; ///< With the line's end.
    int partner = -1;         ///< The index of the line that this one replaces or is replaced by.
};

/// Two versions of a file, line by line. It holds every line, so that a view can unfold any of them.
struct FileDiff {
    std::string path;
    bool created = false;
    std::string before; ///< As UTF-8.
    std::string after;
    std::vector<DiffLine> lines; ///< In the order of a unified diff.
    int added = 0;
    int removed = 0;

    /// With its line end, if it has one.
    std::string_view text(const DiffLine& line) const;
};

FileDiff diffLines(const FileChange& change);

struct TextRange {
    std::size_t begin = 0;
    std::size_t end = 0;

    bool operator==(const TextRange&) const = default;
};

/// The bytes of `line` that `other` lacks, in whole tokens: all of `1.9.0`, never one digit.
std::vector<TextRange> changedRanges(std::string_view line, std::string_view other);

} // namespace slipway
