#include "image/image_info.h"

#include "base/text.h"

#include <QDateTime>
#include <re2/re2.h>

#include <algorithm>

namespace slipway {
namespace {

std::string firstLabel(const ImageInfo& image, std::initializer_list<const char*> names) {
    for (const char* name : names) {
        if (const auto found = image.labels.find(name); found != image.labels.end() && !found->second.empty())
            return found->second;
    }
    return {};
}

} // namespace

Timestamp currentTime() {
    return QDateTime::currentMSecsSinceEpoch();
}

std::optional<Timestamp> parseTimestamp(const std::string& text) {
    QDateTime time = QDateTime::fromString(toQt(trim(text)), Qt::ISODateWithMs);
    if (!time.isValid() || time.date().year() <= 1)
        return std::nullopt;
    if (time.timeSpec() == Qt::LocalTime)
        time = QDateTime(time.date(), time.time(), Qt::UTC);
    return time.toMSecsSinceEpoch();
}

std::string timestampText(Timestamp time) {
    return QDateTime::fromMSecsSinceEpoch(time, Qt::UTC).toString(Qt::ISODate).toStdString();
}

std::string ageText(Timestamp time, Timestamp now) {
    const Timestamp minutes = (now - time) / 60'000;
    const Timestamp hours = minutes / 60;
    if (minutes < 1)
        return "just now";
    if (hours < 1)
        return std::to_string(minutes) + " min ago";
    return hours < 48 ? std::to_string(hours) + " h ago" : std::to_string(hours / 24) + " d ago";
}

std::string ImageInfo::revision() const {
    return printable(firstLabel(*this, {"org.opencontainers.image.revision", "org.label-schema.vcs-ref"}));
}

std::string ImageInfo::sourceUrl() const {
    static const RE2 address(R"((https://[\w.-]+(?::\d+)?(?:/[\w.~%+-]+?)*?)(?:\.git)?/?)");
    std::string url;
    RE2::FullMatch(firstLabel(*this, {"org.opencontainers.image.source", "org.label-schema.vcs-url"}), address, &url);
    return url;
}

std::vector<std::string> lostPlatforms(const ImageInfo& from, const ImageInfo& to) {
    // A node takes an image that states no variant.
    const auto serves = [](const std::string& offered, const std::string& wanted) {
        return offered == wanted || wanted.starts_with(offered + '/');
    };
    std::vector<std::string> lost;
    for (const auto& wanted : from.platforms) {
        const bool kept = std::any_of(to.platforms.begin(), to.platforms.end(),
                                      [&](const std::string& offered) { return serves(offered, wanted); });
        if (!kept && !to.platforms.empty())
            lost.push_back(wanted);
    }
    return lost;
}

std::string changesUrl(const ImageInfo& from, const ImageInfo& to) {
    static const RE2 commit("[0-9a-f]{7,64}");
    const std::string source = to.sourceUrl();
    const std::string before = from.revision();
    const std::string after = to.revision();
    if (source.empty() || source != from.sourceUrl() || before == after || !RE2::FullMatch(before, commit) ||
        !RE2::FullMatch(after, commit))
        return {};
    if (source.starts_with("https://bitbucket.org/"))
        return source + "/branches/compare/" + after + "%0D" + before;
    const bool isGitLab = contains(split(source, '/')[2], "gitlab");
    return source + (isGitLab ? "/-/compare/" : "/compare/") + before + "..." + after;
}

} // namespace slipway
