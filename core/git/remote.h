#pragma once

#include "git/program.h"

namespace slipway::git {

/// Where a branch is pushed.
struct PushTarget {
    std::string remote;
    std::string url;
    std::string branch;       ///< Its name on the remote.
    bool setUpstream = false; ///< The local branch follows none yet.

    /// `remote/branch`
    std::string text() const { return remote + '/' + branch; }
};

/// Clones into `directory`, which must be new or empty.
Result<RepositoryPtr> clone(const std::string& url, const std::string& directory, const RunOptions& options = {});
/// The folder that `git clone` would make for a URL.
std::string cloneFolderName(const std::string& url);
/// Fetches the remote that the current branch follows. Fails with `no-remote`, `login-needed` or `fetch-failed`.
Status fetch(const Repository& repository, const RunOptions& options = {});

/// Fails with `no-remote`. The branch need not exist yet.
Result<PushTarget> pushTarget(const Repository& repository, const std::string& branch);
/// Fetches the target's branch alone, and gives its tip.
Result<std::string> fetchTip(const Repository& repository, const PushTarget& target, const RunOptions& options);
/// Never by force. Fails with `remote-moved`, `push-refused`, `login-needed` or `push-failed`.
Status push(const Repository& repository, const std::string& branch, const PushTarget& target,
            const RunOptions& options);

} // namespace slipway::git
