#include "git/remote.h"

#include "base/text.h"
#include "git/hooks.h"
#include "git/references.h"

#include <QDir>
#include <QRegularExpression>

namespace slipway::git {
namespace {

bool mentionsAny(const std::string& text, std::initializer_list<std::string_view> phrases) {
    return std::any_of(phrases.begin(), phrases.end(), [&](std::string_view phrase) { return contains(text, phrase); });
}

std::string withoutPasswords(const std::string& text) {
    static const QRegularExpression login("(https?://)[^/@\\s]+@");
    return toQt(text).replace(login, "\\1").toStdString();
}

Diagnostic transportFailure(const std::string& code, const std::string& what, const std::string& said) {
    const std::string message = "cannot " + what + ": " + readableOutput(withoutPasswords(said));
    if (mentionsAny(said, {"terminal prompts disabled", "Authentication failed", "Permission denied (",
                           "could not read Username", "could not read Password", "Host key verification failed"}))
        return {"login-needed",
                message,
                {},
                "Set up a credential helper or an SSH agent, so that git reaches the remote without asking."};
    return {code, message};
}

Command transportCommand(const std::string& directory, std::vector<std::string> arguments, const RunOptions& options) {
    Command command = gitCommand(directory, std::move(arguments), options);
    if (options.prompts != Prompts::Terminal)
        command.timeout = std::chrono::minutes(3);
    return command;
}

Status runTransport(const Command& command, const std::string& code, const std::string& what) {
    const auto output = runProcess(command);
    SLIPWAY_CHECK(output);
    if (output->exitCode != 0)
        return fail(transportFailure(code, what, output->complaint()));
    return {};
}

/// The first of these settings that names a remote; else `origin`, or the only one.
Result<std::string> chooseRemote(const Repository& repository, const Settings& settings,
                                 std::initializer_list<std::string> keys) {
    for (const auto& key : keys) {
        if (const std::string name = settings.text(key); !name.empty() && name != ".")
            return name;
    }
    const auto remotes = repository.remotes();
    for (const auto& remote : remotes) {
        if (remote.name == "origin" || remotes.size() == 1)
            return remote.name;
    }
    if (remotes.empty())
        return fail("no-remote", "this clone has no remote", {}, "Add one with `git remote add origin URL`.");
    return fail("no-remote", "this clone has several remotes, and the branch follows none", {},
                "Choose one with `git config remote.pushDefault NAME`.");
}

/// From git's `FLAG<tab>FROM:TO<tab>SUMMARY`.
Diagnostic pushFailure(const ProcessOutput& output, const PushTarget& target) {
    const std::string said = output.out + output.err;
    const bool lostRace = contains(output.out, "[remote rejected]") &&
                          (mentionsAny(said, {" but expected ", "incorrect old value", "reference already exists"}) ||
                           (contains(said, "cannot lock ref") && contains(said, "File exists")));
    if (lostRace || mentionsAny(output.out, {"[rejected] (fetch first)", "[rejected] (non-fast-forward)"}))
        return {"remote-moved", target.text() + " has commits that this branch lacks"};
    if (!contains(output.out, "[remote rejected]"))
        return transportFailure("push-failed", "push to " + target.text(), output.complaint());
    std::string reasons;
    const std::string remotesWordsFirst = output.err + output.out;
    for (const auto line : split(remotesWordsFirst, '\n')) {
        if (line.starts_with("remote:"))
            reasons.append(line.substr(std::string_view("remote:").size())).append("\n");
        else if (line.starts_with("!\t"))
            reasons.append(line.substr(line.rfind('\t'))).append("\n");
    }
    return {"push-refused", target.text() + " refused the push: " + readableOutput(withoutPasswords(reasons))};
}

} // namespace

Result<RepositoryPtr> clone(const std::string& url, const std::string& directory, const RunOptions& options) {
    if (const QDir folder(toQt(directory));
        folder.exists() && !folder.isEmpty(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot))
        return fail("folder-not-empty", "this folder is not empty", {directory}, "Choose a new folder for the clone.");
    Command command = gitCommand({}, {"clone", "--quiet", "--", url, directory}, options);
    command.timeout = std::chrono::hours(1);
    SLIPWAY_CHECK(runTransport(command, "clone-failed", "clone " + printable(withoutPasswords(url))));
    return Repository::open(directory);
}

std::string cloneFolderName(const std::string& url) {
    static const QRegularExpression ending(R"([/\\]*(\.git)?[/\\]*$)");
    const std::string path = toQt(trim(url)).remove(ending).toStdString();
    const std::string name = path.substr(path.find_last_of("/\\:") + 1);
    return isOneOf(name, {"", ".", ".."}) ? "repository" : printable(name);
}

Status fetch(const Repository& repository, const RunOptions& options) {
    const auto settings = Settings::read(repository);
    SLIPWAY_CHECK(settings);
    const auto remote =
        chooseRemote(repository, *settings, {"branch." + repository.head().value_or(Head()).branch + ".remote"});
    SLIPWAY_CHECK(remote);
    return runTransport(
        transportCommand(repository.root(), {"fetch", "--quiet", "--no-recurse-submodules", "--", *remote}, options),
        "fetch-failed", "fetch from " + *remote);
}

Result<PushTarget> pushTarget(const Repository& repository, const std::string& branch) {
    const auto settings = Settings::read(repository);
    SLIPWAY_CHECK(settings);
    const std::string own = "branch." + branch + '.';
    const std::string current = "branch." + repository.head().value_or(Head()).branch + '.';
    const auto remote = chooseRemote(
        repository, *settings,
        {own + "pushremote", "remote.pushdefault", own + "remote", current + "pushremote", current + "remote"});
    SLIPWAY_CHECK(remote);
    const std::string followed = settings->text(own + "merge");
    PushTarget target{*remote, settings->text("remote." + *remote + ".url"), branch, followed.empty()};
    // A branch made from origin/main follows it, but is not meant to be pushed there unless git is told so.
    if (const std::string prefix = branchReference({});
        followed.starts_with(prefix) && settings->text(own + "remote") == *remote &&
        isOneOf(settings->text("push.default"), {"upstream", "tracking"}))
        target.branch = followed.substr(prefix.size());
    for (const auto& known : repository.remotes()) {
        if (known.name == *remote && !contains(target.url, "://") && !contains(target.url, "@"))
            target.url = known.url; // With `insteadOf` applied, for a short form such as `work:team/fleet`.
    }
    return target;
}

Result<std::string> fetchTip(const Repository& repository, const PushTarget& target, const RunOptions& options) {
    const std::string tracking = "refs/remotes/" + target.text();
    const std::string refspec = '+' + branchReference(target.branch) + ':' + tracking;
    SLIPWAY_CHECK(runTransport(
        transportCommand(repository.root(),
                         {"fetch", "--quiet", "--no-recurse-submodules", "--", target.remote, refspec}, options),
        "fetch-failed", "fetch " + target.text()));
    return repository.resolve(tracking);
}

Status push(const Repository& repository, const std::string& branch, const PushTarget& target,
            const RunOptions& options) {
    std::vector<std::string> arguments = {"push", "--porcelain"};
    if (target.setUpstream)
        arguments.emplace_back("--set-upstream");
    arguments.insert(arguments.end(),
                     {"--", target.remote, branchReference(branch) + ':' + branchReference(target.branch)});
    const auto output = runProcess(transportCommand(repository.root(), arguments, options));
    SLIPWAY_CHECK(output);
    if (output->exitCode != 0)
        return fail(pushFailure(*output, target));
    return {};
}

} // namespace slipway::git
