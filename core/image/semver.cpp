#include "image/semver.h"

#include "base/text.h"

#include <re2/re2.h>

#include <algorithm>
#include <charconv>

namespace slipway {
namespace {

bool isNumeral(std::string_view text) {
    return !text.empty() && std::all_of(text.begin(), text.end(), isDigit);
}

bool areIdentifiers(std::string_view text, bool allowLeadingZero) {
    const auto isLetterOrDigit = [](char c) {
        return isDigit(c) || c == '-' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
    };
    const auto parts = split(text, '.');
    return !text.empty() && std::all_of(parts.begin(), parts.end(), [&](std::string_view part) {
        const bool padded = part.size() > 1 && part.front() == '0' && isNumeral(part);
        return !part.empty() && std::all_of(part.begin(), part.end(), isLetterOrDigit) && (allowLeadingZero || !padded);
    });
}

/// Where `wildcards` is set, `x`, `X` and `*` may stand for a number, and end the count of those stated.
std::optional<std::pair<SemVersion, std::size_t>> readVersion(std::string_view text, bool wildcards) {
    SemVersion version;
    if (text.starts_with('v'))
        text.remove_prefix(1);
    if (const auto plus = text.find('+'); plus != std::string_view::npos) {
        if (!areIdentifiers(text.substr(plus + 1), true))
            return std::nullopt;
        text = text.substr(0, plus);
    }
    if (const auto dash = text.find('-'); dash != std::string_view::npos) {
        version.prerelease = text.substr(dash + 1);
        if (!areIdentifiers(version.prerelease, false))
            return std::nullopt;
        text = text.substr(0, dash);
    }
    const auto parts = split(text, '.');
    if (parts.empty() || parts.size() > version.numbers.size())
        return std::nullopt;
    std::size_t stated = 0;
    for (std::size_t index = 0; index < parts.size(); ++index) {
        const auto part = parts[index];
        if (wildcards && isOneOf(part, {"x", "X", "*"}))
            continue;
        std::uint64_t number = 0;
        if (!isNumeral(part) || std::from_chars(part.data(), part.data() + part.size(), number).ec != std::errc())
            return std::nullopt;
        if (stated == index)
            version.numbers[stated++] = number;
    }
    return std::pair(std::move(version), stated);
}

int comparePrereleases(std::string_view left, std::string_view right) {
    if (left.empty() || right.empty())
        return int(left.empty()) - int(right.empty());
    const auto a = split(left, '.');
    const auto b = split(right, '.');
    for (std::size_t index = 0; index < std::min(a.size(), b.size()); ++index) {
        const bool numeric = isNumeral(a[index]);
        if (numeric != isNumeral(b[index]))
            return numeric ? -1 : 1;
        if (const int order = numeric ? naturalCompare(a[index], b[index]) : a[index].compare(b[index]))
            return order;
    }
    return int(a.size() > b.size()) - int(a.size() < b.size());
}

int compareFirst(std::size_t count, const SemVersion& left, const SemVersion& right) {
    for (std::size_t index = 0; index < count; ++index) {
        if (left.numbers[index] != right.numbers[index])
            return left.numbers[index] < right.numbers[index] ? -1 : 1;
    }
    return 0;
}

} // namespace

std::optional<SemVersion> SemVersion::parse(std::string_view text) {
    auto read = readVersion(text, false);
    return read ? std::optional(std::move(read->first)) : std::nullopt;
}

int SemVersion::compare(const SemVersion& other) const {
    const int order = compareFirst(numbers.size(), *this, other);
    return order != 0 ? order : comparePrereleases(prerelease, other.prerelease);
}

bool SemRange::Bound::admits(const SemVersion& candidate) const {
    const bool whole = stated == version.numbers.size();
    const int order = candidate.compare(version);
    // A partial version stands for all that start with its numbers.
    const int coarseOrder = whole ? order : compareFirst(stated, candidate, version);
    const auto shares = [&](std::size_t count) { return order >= 0 && compareFirst(count, candidate, version) == 0; };
    if (relation == ">")
        return stated == 0 ? order > 0 : coarseOrder > 0;
    if (relation == "<")
        return order < 0;
    if (relation == ">=" || relation == "=>")
        return order >= 0;
    if (relation == "<=" || relation == "=<")
        return coarseOrder <= 0;
    if (relation == "!=")
        return coarseOrder != 0 || (stated == 2 && candidate.prerelease != version.prerelease);
    if (relation == "~" || relation == "~>") {
        const bool fromZero = whole && compareFirst(stated, version, {}) == 0;
        return shares(fromZero ? 0 : std::min<std::size_t>(stated, 2));
    }
    if (relation == "^") {
        const std::size_t firstNonZero = version.numbers[0] > 0 ? 1 : version.numbers[1] > 0 ? 2 : 3;
        return shares(std::min(stated, firstNonZero));
    }
    return whole ? order == 0 : shares(stated);
}

std::optional<SemRange::Alternative> SemRange::parseAlternative(std::string text) {
    static const RE2 span(R"(([\w*.+-]+)\s+-\s+([\w*.+-]+))");
    static const RE2 bound(R"(\s*(!=|>=|=>|<=|=<|~>|[=><~^]|)\s*([\w*.+-]+)(?:\s*,|\s+|$))");
    RE2::GlobalReplace(&text, span, R"(>=\1 <=\2)");
    const auto trimmed = trim(text);
    if (trimmed.empty() || trimmed.ends_with(','))
        return std::nullopt;
    Alternative bounds;
    for (re2::StringPiece rest(trimmed.data(), trimmed.size()); !rest.empty();) {
        std::string relation;
        std::string operand;
        if (!RE2::Consume(&rest, bound, &relation, &operand))
            return std::nullopt;
        auto read = readVersion(operand, true);
        if (!read)
            return std::nullopt;
        bounds.push_back({relation, std::move(read->first), read->second});
    }
    return bounds;
}

Result<SemRange> SemRange::parse(std::string_view text) {
    SemRange range;
    for (std::size_t begin = 0; begin <= text.size();) {
        const auto end = std::min(text.find("||", begin), text.size());
        auto alternative = parseAlternative(std::string(text.substr(begin, end - begin)));
        if (!alternative)
            return fail("invalid-pattern", '"' + printable(text) + "\" is not a semver range", {},
                        "Write a range such as ~1.2, ^2 or \">=1.1, <2\".");
        range.m_alternatives.push_back(std::move(*alternative));
        begin = end + 2;
    }
    return range;
}

bool SemRange::contains(const SemVersion& version, bool anyPrerelease) const {
    const auto namesPrerelease = [](const Bound& bound) { return !bound.version.prerelease.empty(); };
    const auto admits = [&](const Bound& bound) { return bound.admits(version); };
    return std::any_of(m_alternatives.begin(), m_alternatives.end(), [&](const Alternative& bounds) {
        const bool considered =
            anyPrerelease || version.prerelease.empty() || std::any_of(bounds.begin(), bounds.end(), namesPrerelease);
        return considered && std::all_of(bounds.begin(), bounds.end(), admits);
    });
}

} // namespace slipway
