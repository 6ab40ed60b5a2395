#pragma once

#include <QTemporaryDir>

#include <map>
#include <string>
#include <vector>

namespace slipway::test {

/// A real git repository in a temporary folder, driven by the real `git`. A step that fails ends the test program.
class ScratchRepository {
public:
    using Files = std::map<std::string, std::string>;

    /// With files, they are the first commit on `main`.
    explicit ScratchRepository(const Files& files = {});

    /// The working tree, or a path in it.
    std::string path(const std::string& relative = {}) const;
    /// A path beside the working tree, which is removed with it.
    std::string beside(const std::string& name) const;

    void write(const Files& files) const;
    std::string read(const std::string& relative) const;
    /// Writes and commits these files, and gives the commit's id.
    std::string commit(const Files& files, const std::string& message = "Edit manifests") const;
    /// What git prints, without the last line's end.
    std::string git(const std::vector<std::string>& arguments) const;
    /// Runs a script with `sh -e` in the working tree, and gives what it prints, without the last line's end.
    std::string shell(const std::string& script) const;

    std::string head() const { return git({"rev-parse", "HEAD"}); }
    /// A file's exact bytes in a commit.
    std::string committed(const std::string& relative, const std::string& revision = "HEAD") const;
    /// `git status --porcelain`
    std::string status() const { return git({"status", "--porcelain"}); }
    /// HEAD, the branches, and the staged, unstaged and untracked work: equal before and after a refusal.
    std::string state() const;

    void addHook(const std::string& name, const std::string& script) const;
    /// Makes the bare repository `../remote` the `origin` that `main` follows, and `../other` a second clone of it.
    void addRemote() const;
    /// Commits these files in `../other` and pushes them, as a colleague would.
    void pushFromElsewhere(const Files& files, const std::string& message = "Edit elsewhere") const;

private:
    QTemporaryDir m_folder;
};

/// A Deployment whose one container has the workload's name. `metadata` is further lines, indented by two.
std::string deploymentYaml(const std::string& name, const std::string& image, const std::string& metadata = {});

} // namespace slipway::test
