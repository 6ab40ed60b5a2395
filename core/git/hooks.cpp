#include "git/hooks.h"

#include "base/text.h"

#include <QDir>
#include <QRegularExpression>

namespace slipway::git {

Result<Hooks> Hooks::find(const Repository& repository, const Settings& settings, const RunOptions& options) {
    Result<std::string> folder = repository.commonFolder() + "/hooks";
    if (!settings.text("core.hookspath").empty())
        folder = lineOf(gitCommand(repository.root(), {"rev-parse", "--git-path", "hooks"}));
    SLIPWAY_CHECK(folder);
    Hooks hooks;
    hooks.m_root = repository.root();
    hooks.m_options = options;
    for (const char* name :
         {"pre-commit", "prepare-commit-msg", "commit-msg", "post-commit", "post-merge", "reference-transaction"}) {
        // Whether a file is executable, and what the section `hook` says, is for git to judge.
        if (settings.hasSection("hook") || QDir(toQt(repository.root())).exists(toQt(*folder + '/' + name)))
            hooks.m_present.insert(name);
    }
    return hooks;
}

Status Hooks::run(const std::string& name, const std::vector<std::string>& arguments, const std::string& index) const {
    if (!has(name))
        return {};
    Command command = gitCommand(m_root, {"hook", "run", "--ignore-missing", name, "--"}, m_options);
    command.arguments.insert(command.arguments.end(), arguments.begin(), arguments.end());
    if (!index.empty())
        command.environment["GIT_INDEX_FILE"] = index;
    const auto output = runProcess(command);
    SLIPWAY_CHECK(output);
    if (output->exitCode == 0)
        return {};
    if (contains(output->err, "'hook' is not a git command"))
        return fail("old-git", "this git is too old to run the clone's hooks for Slipway", {},
                    "Install git 2.36 or later.");
    return fail("hook-refused", "the " + name + " hook refused: " + readableOutput(output->complaint()));
}

std::string readableOutput(std::string_view output) {
    constexpr std::size_t mostLines = 40;
    static const QRegularExpression colours("\x1b\\[[0-9;]*[A-Za-z]");
    const std::string plain = toQt(output).remove(colours).toStdString();
    std::vector<std::string> lines;
    for (const auto line : split(plain, '\n')) {
        if (!trim(line).empty() && !line.starts_with("hint:"))
            lines.push_back(printable(trim(line)));
    }
    if (lines.size() > mostLines) {
        lines.erase(lines.begin() + mostLines / 2, lines.end() - mostLines / 2);
        lines[mostLines / 2] = "…";
    }
    return join(lines, "\n");
}

} // namespace slipway::git
