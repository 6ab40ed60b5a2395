#include "patch/file_change.h"

#include <git2.h>

#include <memory>

namespace slipway {

std::string applySplices(std::string_view text, const std::vector<Splice>& splices) {
    std::size_t size = text.size();
    for (const auto& splice : splices)
        size += splice.text.size() - (splice.end - splice.begin);
    std::string result;
    result.reserve(size);
    std::size_t copied = 0;
    for (const auto& splice : splices) {
        result.append(text.substr(copied, splice.begin - copied)).append(splice.text);
        copied = splice.end;
    }
    return result.append(text.substr(copied));
}

std::string unifiedPatch(const std::vector<FileChange>& changes) {
    constexpr int wholeObjectId = 40; // git applies a binary patch, as for UTF-16, only with whole ids
    git_libgit2_init();
    std::string text;
    for (const auto& change : changes) {
        git_diff_options options;
        git_diff_options_init(&options, GIT_DIFF_OPTIONS_VERSION);
        options.flags = GIT_DIFF_SHOW_BINARY;
        if (change.after.find('\0') != std::string::npos)
            options.id_abbrev = wholeObjectId;
        git_patch* patch = nullptr;
        git_buf buffer = {};
        if (git_patch_from_buffers(&patch, change.created ? nullptr : change.before.data(), change.before.size(),
                                   change.path.c_str(), change.after.data(), change.after.size(), change.path.c_str(),
                                   &options) == 0 &&
            git_patch_to_buf(&buffer, patch) == 0)
            text.append(buffer.ptr, buffer.size);
        git_buf_dispose(&buffer);
        git_patch_free(patch);
    }
    git_libgit2_shutdown();
    return text;
}

} // namespace slipway
