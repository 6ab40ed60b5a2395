#include "support/scratch_repository.h"

#include "base/process.h"
#include "base/storage.h"
#include "base/text.h"

#include <QDir>
#include <QFileInfo>

namespace slipway::test {
namespace {

std::string mustRun(const Command& command) {
    const auto output = outputOf(command);
    if (!output)
        qFatal("%s %s: %s", command.program.c_str(), join(command.arguments, " ").c_str(),
               output.error().text().c_str());
    return *output;
}

std::string withoutLastLineEnd(std::string text) {
    if (text.ends_with('\n'))
        text.pop_back();
    return text;
}

void mustWrite(const std::string& path, const std::string& bytes) {
    QDir().mkpath(QFileInfo(toQt(path)).absolutePath());
    QFile file(toQt(path));
    if (!file.open(QIODevice::WriteOnly) || file.write(bytes.data(), static_cast<qint64>(bytes.size())) < 0)
        qFatal("cannot write %s", path.c_str());
}

void commitFilesIn(const std::string& folder, const ScratchRepository::Files& files, const std::string& message) {
    std::string names;
    for (const auto& [name, bytes] : files) {
        mustWrite(folder + '/' + name, bytes);
        names += name + '\0';
    }
    mustRun({"git", {"update-index", "--add", "-z", "--stdin"}, folder, names});
    mustRun({"git", {"-c", "maintenance.auto=false", "commit", "-q", "--allow-empty", "-m", message}, folder});
}

} // namespace

ScratchRepository::ScratchRepository(const Files& files) {
    mustRun({"git", {"init", "-q", "--template=", "-b", "main", path()}});
    if (!files.empty())
        commitFilesIn(path(), files, "Add manifests");
}

std::string ScratchRepository::path(const std::string& relative) const {
    return beside(relative.empty() ? "clone" : "clone/" + relative);
}

std::string ScratchRepository::beside(const std::string& name) const {
    return QFileInfo(m_folder.path()).canonicalFilePath().toStdString() + '/' + name;
}

void ScratchRepository::write(const Files& files) const {
    for (const auto& [name, bytes] : files)
        mustWrite(path(name), bytes);
}

std::string ScratchRepository::read(const std::string& relative) const {
    return storage::readFile(path(relative)).value_or("(no such file)");
}

std::string ScratchRepository::commit(const Files& files, const std::string& message) const {
    commitFilesIn(path(), files, message);
    return head();
}

std::string ScratchRepository::git(const std::vector<std::string>& arguments) const {
    return withoutLastLineEnd(mustRun({"git", arguments, path()}));
}

std::string ScratchRepository::shell(const std::string& script) const {
    return withoutLastLineEnd(mustRun({"sh", {"-ec", script}, path()}));
}

std::string ScratchRepository::committed(const std::string& relative, const std::string& revision) const {
    return mustRun({"git", {"cat-file", "blob", revision + ':' + relative}, path()});
}

std::string ScratchRepository::state() const {
    return shell("git show-ref --head --heads; git status --porcelain --branch -uall; git diff; git diff --cached");
}

void ScratchRepository::addHook(const std::string& name, const std::string& script) const {
    const std::string file = path(".git/hooks/" + name);
    mustWrite(file, "#!/bin/sh\n" + script + '\n');
    QFile::setPermissions(toQt(file), QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
}

void ScratchRepository::addRemote() const {
    shell("git init -q --bare -b main ../remote; git remote add origin ../remote; git push -qu origin main;"
          "git clone -q ../remote ../other");
}

void ScratchRepository::pushFromElsewhere(const Files& files, const std::string& message) const {
    mustRun({"git", {"pull", "-q", "--ff-only"}, beside("other")});
    commitFilesIn(beside("other"), files, message);
    mustRun({"git", {"push", "-q"}, beside("other")});
}

std::string deploymentYaml(const std::string& name, const std::string& image, const std::string& metadata) {
    return "apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: " + name + '\n' + metadata +
           "spec:\n  template:\n    spec:\n      containers:\n        - name: " + name + "\n          image: " + image +
           "\n          imagePullPolicy: Always\n";
}

} // namespace slipway::test
