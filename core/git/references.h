#pragma once

#include "git/repository.h"

namespace slipway::git {

inline std::string branchReference(const std::string& branch) {
    return "refs/heads/" + branch;
}

/// The commit that a full name such as `refs/heads/main` points to; empty if there is no such reference.
std::string tipOf(const Repository& repository, const std::string& reference);
/// Fails with `invalid-branch` or `branch-exists`.
Status checkNewBranch(const Repository& repository, const std::string& branch);

struct ReferenceMove {
    std::string reference;
    std::string from; ///< Empty if it must not exist yet.
    std::string to;
    std::string reason; ///< For the reflog.
};

/// Compare and swap: fails with `stale-head` unless the reference is at `from`.
Status moveReference(const Repository& repository, const ReferenceMove& move);
Status deleteReference(const Repository& repository, const std::string& reference);
/// Points HEAD at a full name or a commit's id. The index and the files stay.
Status pointHead(const Repository& repository, const std::string& target);

} // namespace slipway::git
