#pragma once

#include <optional>
#include <string>
#include <string_view>

/// Paths inside a repository: relative, with `/` on every system. The root is the empty path.
namespace slipway::paths {

/// `relative` as seen from `folder`, without `.` and `..`. Nothing if it is absolute or leaves the repository.
std::optional<std::string> resolve(std::string_view folder, std::string_view relative);
std::string child(std::string_view folder, std::string_view name);
std::string_view parent(std::string_view path);
std::string_view name(std::string_view path);
/// Whether `path` is `folder` or lies below it.
bool isWithin(std::string_view path, std::string_view folder);
std::string_view commonFolder(std::string_view left, std::string_view right);
/// `*` and `?` stay within one part of the path; `**` crosses parts.
bool matchesGlob(std::string_view path, std::string_view pattern, bool starCrossesParts = false);
/// The root shows as `.`.
std::string shown(std::string_view path);

} // namespace slipway::paths
