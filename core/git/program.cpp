#include "git/program.h"

#include "base/text.h"

namespace slipway::git {
namespace {

/// Long enough for a hook that runs tests, or for someone to find their hardware key.
constexpr std::chrono::minutes gitTime{10};

/// Through the environment, since `-c` cannot take a filter whose name has an equals sign.
void overrideSettings(Command& command, const std::vector<std::pair<std::string, std::string>>& settings) {
    int count = qEnvironmentVariableIntValue("GIT_CONFIG_COUNT");
    for (const auto& [key, value] : settings) {
        command.environment["GIT_CONFIG_KEY_" + std::to_string(count)] = key;
        command.environment["GIT_CONFIG_VALUE_" + std::to_string(count++)] = value;
    }
    command.environment["GIT_CONFIG_COUNT"] = std::to_string(count);
}

} // namespace

Command gitCommand(const std::string& directory, std::vector<std::string> arguments, const RunOptions& options) {
    Command command{.program = "git",
                    .arguments = std::move(arguments),
                    .directory = directory,
                    .interactive = options.prompts == Prompts::Terminal,
                    .timeout = gitTime,
                    .cancel = options.cancel};
    // Set when Slipway itself runs from a hook, perhaps another repository's.
    for (const char* name : {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX",
                             "GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH"})
        command.environment[name] = std::nullopt;
    // Some failures can only be told apart by their words.
    command.environment["LANGUAGE"] = "en";
    command.environment["GIT_EDITOR"] = ":";
    if (options.prompts != Prompts::Terminal)
        command.environment["GIT_TERMINAL_PROMPT"] = "0";
    if (options.prompts == Prompts::Never) {
        command.environment["GIT_ASKPASS"] = "";
        command.environment["SSH_ASKPASS_REQUIRE"] = "never";
        command.environment["GCM_INTERACTIVE"] = "never";
    }
    return command;
}

Result<std::string> lineOf(const Command& command) {
    return outputOf(command).map([](const std::string& output) { return output.substr(0, output.find('\n')); });
}

std::vector<std::string_view> records(std::string_view output) {
    if (output.empty())
        return {};
    auto parts = split(output, '\0');
    parts.pop_back();
    return parts;
}

Result<Settings> Settings::read(const Repository& repository) {
    const auto output = outputOf(gitCommand(repository.root(), {"config", "--list", "--show-scope", "-z"}));
    SLIPWAY_CHECK(output);
    Settings settings;
    const auto fields = records(*output);
    for (std::size_t i = 0; i + 1 < fields.size(); i += 2) {
        const auto end = fields[i + 1].find('\n');
        const std::string key(fields[i + 1].substr(0, end));
        settings.m_values[key] = end == std::string_view::npos ? "true" : fields[i + 1].substr(end + 1);
        if (key.starts_with("filter.") && isOneOf(fields[i], {"local", "worktree"}))
            settings.m_localFilters.push_back(key.substr(0, key.rfind('.')));
    }
    return settings;
}

std::string Settings::text(const std::string& key) const {
    const auto found = m_values.find(key);
    return found == m_values.end() ? std::string() : found->second;
}

bool Settings::isOn(const std::string& key, bool byDefault) const {
    return m_values.contains(key) ? !isOneOf(lowercase(text(key)), {"", "false", "no", "off", "0"}) : byDefault;
}

bool Settings::hasSection(const std::string& section) const {
    const auto next = m_values.lower_bound(section + '.');
    return next != m_values.end() && next->first.starts_with(section + '.');
}

Command inertGitCommand(const Repository& repository, const Settings& settings, std::vector<std::string> arguments) {
    Command command = gitCommand(repository.root(), std::move(arguments), {Prompts::Never});
    std::vector<std::pair<std::string, std::string>> off = {
        {"core.fsmonitor", ""}, {"core.hooksPath", "/dev/null"}, {"submodule.recurse", "false"}};
    for (const auto& filter : settings.localFilters()) {
        for (const char* key : {".clean", ".smudge", ".process", ".required"})
            off.emplace_back(filter + key, "");
    }
    overrideSettings(command, off);
    command.environment["GIT_ALLOW_PROTOCOL"] = "none";
    command.environment["GIT_OPTIONAL_LOCKS"] = "0";
    return command;
}

} // namespace slipway::git
