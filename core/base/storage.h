#pragma once

#include "base/result.h"

#include <string_view>

/// Files on this computer, as opposed to files of a snapshot.
namespace slipway::storage {

/// Slipway's folder for what can be fetched or computed again. The window and slipctl share it.
std::string cacheFolder();
/// Slipway's folder for what the user decided.
std::string configFolder();

Result<std::string> readFile(const std::string& path);
/// Makes the folder and replaces the file in one step, so that nobody reads half of it.
Status replaceFile(const std::string& path, std::string_view bytes);

} // namespace slipway::storage
