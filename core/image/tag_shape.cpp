#include "image/tag_shape.h"

#include "base/text.h"

#include <algorithm>

namespace slipway {
namespace {

constexpr std::string_view decimalDigits = "0123456789";
constexpr std::size_t shortestHash = 7;
constexpr std::size_t longestShortHash = 12;

bool hasOnly(std::string_view text, std::string_view characters) {
    return !text.empty() && text.find_first_not_of(characters) == std::string_view::npos;
}

bool startsWithYear(std::string_view digits) {
    return digits.size() >= 4 && digits.substr(0, 4) >= "1990" && digits.substr(0, 4) <= "2099";
}

/// 202401, 20240102 and longer, or seconds or milliseconds since 1970.
bool isDateStamp(std::string_view digits) {
    if (digits.size() == 10 || digits.size() == 13)
        return digits.front() == '1' || digits.front() == '2';
    return digits.size() >= 6 && digits.size() % 2 == 0 && startsWithYear(digits) && digits.substr(4, 2) >= "01" &&
           digits.substr(4, 2) <= "12";
}

/// How many digits the commit hash has that this part of a tag is; 0 if it is none.
std::size_t hashDigits(std::string_view part, std::size_t expected) {
    const bool described = part.starts_with('g'); // as `git describe` writes it
    part.remove_prefix(described ? 1 : 0);
    if (part.size() < shortestHash - 1 || !hasOnly(part, "0123456789abcdef"))
        return 0;
    if (hasOnly(part, decimalDigits))
        return described || (part.size() == expected && !isDateStamp(part)) ? part.size() : 0;
    const bool isWord = part.size() < shortestHash && hasOnly(part, "abcdef");
    return isWord ? 0 : part.size();
}

std::string maskHashes(std::string_view tag, std::size_t expected, std::size_t& found) {
    std::string masked;
    for (std::size_t begin = 0; begin < tag.size();) {
        const auto end = std::min(tag.find_first_of("-_.", begin), tag.size());
        const auto part = tag.substr(begin, end - begin);
        const std::size_t digits = hashDigits(part, expected);
        found = std::max(found, digits);
        masked += digits == 0 ? part : digits <= longestShortHash ? "#" : "##";
        masked += tag.substr(end, 1);
        begin = end + 1;
    }
    return masked;
}

/// Moves `-rc.1`, `.beta2` or the `b1` of `3.13.0b1` out of the text.
std::string takePrerelease(std::string& text) {
    const std::string lower = lowercase(text);
    for (std::size_t at = 1; at < lower.size(); ++at) {
        if (!isDigit(lower[at - 1]) || isDigit(lower[at]))
            continue;
        const bool glued = !contains("-_.", lower.substr(at, 1));
        const auto begin = at + (glued ? 0 : 1);
        auto end = std::min(lower.find_first_not_of("abcdefghijklmnopqrstuvwxyz", begin), lower.size());
        const auto word = std::string_view(lower).substr(begin, end - begin);
        const auto digitAt = [&](std::size_t index) { return index < lower.size() && isDigit(lower[index]); };
        const bool abbreviated = glued && isOneOf(word, {"a", "b"}) && digitAt(end);
        if (!abbreviated && !isOneOf(word, {"alpha", "beta", "pre", "preview", "rc"}))
            continue;
        while (digitAt(end) || (digitAt(end + 1) && contains("-.", lower.substr(end, 1))))
            ++end;
        text.erase(at, end - at);
        return lower.substr(begin, end - begin);
    }
    return {};
}

/// `alpine3.19` and `jdk17` name a variant, whereas `v2` and `r4` count releases.
bool namesVariant(std::string_view segment) {
    const auto firstDigit = segment.find_first_of(decimalDigits);
    if (firstDigit == std::string_view::npos)
        return true;
    const std::string word = lowercase(segment.substr(0, firstDigit));
    return !word.ends_with('.') && !isOneOf(word, {"", "v", "r", "b", "p", "ls", "rev", "build", "patch"});
}

void addNumbers(std::string_view segment, TagShape& shape) {
    for (std::size_t at = 0; at < segment.size();) {
        if (!isDigit(segment[at])) {
            shape.form += segment[at++];
            continue;
        }
        const auto end = std::min(segment.find_first_not_of(decimalDigits, at), segment.size());
        const auto digits = segment.substr(at, end - at);
        const bool dotted = end + 1 < segment.size() && segment[end] == '.' && isDigit(segment[end + 1]);
        // Stamps of different lengths do not compare, and neither does a stamp with a count.
        const bool isStamp = digits.size() >= shortestHash || isDateStamp(digits);
        shape.form += isStamp ? std::string(digits.size(), '9') : "9";
        if (shape.numbers.empty()) {
            const bool isYear = digits.size() == 4 && startsWithYear(digits) && dotted;
            using Scheme = TagShape::Scheme;
            shape.scheme = isStamp  ? Scheme::Stamp
                           : isYear ? Scheme::Calendar
                           : dotted ? Scheme::Version
                                    : Scheme::Count;
        }
        shape.numbers.emplace_back(digits.substr(std::min(digits.find_first_not_of('0'), digits.size() - 1)));
        at = end;
    }
}

void addSegments(std::string_view text, bool keepVariants, TagShape& shape) {
    shape.form.clear();
    for (std::size_t begin = 0; begin < text.size();) {
        const auto end = std::min(text.find_first_of("-_", begin), text.size());
        const auto segment = text.substr(begin, end - begin);
        if (keepVariants && namesVariant(segment))
            shape.form += segment;
        else
            addNumbers(segment, shape);
        shape.form += text.substr(end, 1);
        begin = end + 1;
    }
}

} // namespace

TagShape TagShape::of(std::string_view tag, std::size_t hashLength) {
    TagShape shape;
    std::string text = maskHashes(tag, hashLength, shape.hashLength);
    shape.prerelease = takePrerelease(text);
    addSegments(text, true, shape);
    // With no other number, the one in `release12` is the version.
    if (shape.floats())
        addSegments(text, false, shape);
    return shape;
}

TagShape TagShape::ofCurrent(std::string_view tag, const std::vector<std::string>& tags) {
    TagShape plain = of(tag);
    if (plain.hashLength > 0)
        return plain;
    for (std::size_t length = shortestHash; length <= std::min(longestShortHash, tag.size()); ++length) {
        TagShape hashed = of(tag, length);
        const auto isSibling = [&](const std::string& other) {
            const TagShape shape = of(other);
            return shape.hashLength == length && shape.form == hashed.form;
        };
        if (hashed.hashLength == length && std::any_of(tags.begin(), tags.end(), isSibling))
            return hashed;
    }
    return plain;
}

int TagShape::compare(const TagShape& other) const {
    for (std::size_t index = 0; index < std::min(numbers.size(), other.numbers.size()); ++index) {
        if (const int order = naturalCompare(numbers[index], other.numbers[index]))
            return order;
    }
    if (numbers.size() != other.numbers.size())
        return numbers.size() < other.numbers.size() ? -1 : 1;
    if (prerelease.empty() || other.prerelease.empty())
        return int(prerelease.empty()) - int(other.prerelease.empty());
    return naturalCompare(prerelease, other.prerelease);
}

} // namespace slipway
