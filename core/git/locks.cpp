#include "git/locks.h"

#include "base/storage.h"
#include "base/text.h"
#include "git/disk.h"

#include <QDeadlineTimer>
#include <QDir>

#include <thread>

namespace slipway::git {
namespace {

constexpr std::string_view lockOwner = "Slipway holds this lock. If it was stopped, its next start removes it.\n";

std::string indexLockPath(const Repository& repository) {
    return repository.gitFolder() + "/index.lock";
}

Diagnostic indexIsLocked(const Repository& repository) {
    return {"git-locked",
            "another git process is using this clone",
            {indexLockPath(repository)},
            "Wait for it to end. If none is running, remove that file."};
}

/// A link appears with its contents in one step; only some file systems have none.
bool claimIndexLock(const std::string& claim, const std::string& path) {
    std::error_code error;
    std::filesystem::create_hard_link(disk::toPath(claim), disk::toPath(path), error);
    if (!error || error == std::errc::file_exists)
        return !error;
    QFile file(toQt(path));
    if (!file.open(QIODevice::WriteOnly | QIODevice::NewOnly))
        return false;
    if (file.write(lockOwner.data(), lockOwner.size()) > 0 && file.flush())
        return true;
    file.remove();
    return false;
}

} // namespace

std::string stateFolder(const Repository& repository) {
    return repository.gitFolder() + "/slipway";
}

Result<WriteLock> WriteLock::take(const Repository& repository, const Cancel& cancel, bool wait) {
    const std::string path = stateFolder(repository) + "/lock";
    QDir().mkpath(toQt(stateFolder(repository)));
    WriteLock lock;
    lock.m_file = std::make_unique<QLockFile>(toQt(path));
    // For a file whose writer died before it named itself. A living holder is safe at any age, since the system
    // locks the file too.
    lock.m_file->setStaleLockTime(std::chrono::seconds(1));
    const QDeadlineTimer deadline(std::chrono::minutes(wait ? 3 : 0));
    while (!lock.m_file->tryLock(0)) {
        if (lock.m_file->error() != QLockFile::LockFailedError)
            return fail("unwritable", "cannot be written", {path}, "Check the free space and the clone's permissions.");
        if (deadline.hasExpired())
            return fail("busy", "another Slipway is changing this clone", {path}, "Try again when it is done.");
        SLIPWAY_CHECK(cancel.check());
        std::this_thread::sleep_for(std::chrono::milliseconds(15));
    }
    return lock;
}

Status indexLock::checkFree(const Repository& repository) {
    if (disk::exists(indexLockPath(repository)) && !isOurs(repository))
        return fail(indexIsLocked(repository));
    return {};
}

Status indexLock::take(const Repository& repository, const WriteLock&) {
    const std::string claim = stateFolder(repository) + "/pending/claim";
    SLIPWAY_CHECK(disk::write(claim, lockOwner));
    // Editors and prompts take the lock for a moment with each `git status`.
    const QDeadlineTimer deadline(std::chrono::milliseconds(500));
    while (!claimIndexLock(claim, indexLockPath(repository))) {
        if (deadline.hasExpired())
            return fail(indexIsLocked(repository));
        std::this_thread::sleep_for(std::chrono::milliseconds(15));
    }
    return {};
}

bool indexLock::isOurs(const Repository& repository) {
    const auto bytes = storage::readFile(indexLockPath(repository));
    return bytes && *bytes == lockOwner;
}

void indexLock::release(const Repository& repository, const WriteLock&) {
    if (isOurs(repository))
        disk::remove(indexLockPath(repository));
}

} // namespace slipway::git
