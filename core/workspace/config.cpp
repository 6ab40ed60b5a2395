#include "workspace/config.h"

#include "base/paths.h"
#include "base/text.h"
#include "yaml/document.h"

#include <yaml-cpp/yaml.h>

#include <algorithm>

namespace slipway {
namespace {

[[noreturn]] void reject(const YAML::Node& node, const std::string& message) {
    throw YAML::Exception(node.Mark(), message);
}

void requireKeys(const YAML::Node& map, const std::vector<std::string>& known) {
    if (!map.IsMap())
        reject(map, "a map with the keys " + join(known, ", ") + " belongs here");
    for (const auto& entry : map) {
        const std::string key = entry.first.Scalar();
        if (std::find(known.begin(), known.end(), key) != known.end())
            continue;
        const auto near = nearNames(key, known);
        reject(entry.first,
               "unknown key " + key +
                   (near.empty() ? "; the keys are " + join(known, ", ") : "; " + near.front() + " is one"));
    }
}

std::string textAt(const YAML::Node& map, const std::string& key, bool required = false) {
    const YAML::Node value = map[key];
    if (!value || value.IsNull()) {
        if (required)
            reject(map, key + " is missing");
        return {};
    }
    if (!value.IsScalar())
        reject(value, key + " has to be text");
    return value.Scalar();
}

std::vector<YAML::Node> listAt(const YAML::Node& map, const std::string& key) {
    const YAML::Node value = map[key];
    if (!value || value.IsNull())
        return {};
    if (!value.IsSequence())
        reject(value, key + " has to be a list");
    return value.as<std::vector<YAML::Node>>();
}

std::vector<std::string> textsAt(const YAML::Node& map, const std::string& key) {
    std::vector<std::string> texts;
    for (const auto& item : listAt(map, key)) {
        if (!item.IsScalar())
            reject(item, "each item of " + key + " has to be text");
        texts.push_back(item.Scalar());
    }
    return texts;
}

EnvironmentConfig environmentFrom(const YAML::Node& node) {
    const Location location{Config::fileName, node.Mark().line + 1, node.Mark().column + 1};
    if (node.IsScalar())
        return {.name = node.Scalar(), .location = location};
    requireKeys(node, {"name", "path", "frozen", "pullRequestOnly"});
    bool pullRequestOnly = false;
    if (node["pullRequestOnly"] && !YAML::convert<bool>::decode(node["pullRequestOnly"], pullRequestOnly))
        reject(node["pullRequestOnly"], "pullRequestOnly has to be true or false");
    const std::string frozen = textAt(node, "frozen");
    return {textAt(node, "name", true), textAt(node, "path"),
            frozen == "false"  ? ""
            : frozen == "true" ? "no reason is given"
                               : frozen,
            pullRequestOnly, location};
}

Config configFrom(const YAML::Node& root) {
    requireKeys(root, {"version", "environments", "ignore", "kinds", "commitTemplate", "forge"});
    Config config;
    for (const auto& node : listAt(root, "environments")) {
        auto environment = environmentFrom(node);
        if (std::any_of(config.environments.begin(), config.environments.end(),
                        [&](const auto& other) { return other.name == environment.name; }))
            reject(node, "the environment " + environment.name + " is named twice");
        config.environments.push_back(std::move(environment));
    }
    config.ignore = textsAt(root, "ignore");
    for (const auto& node : listAt(root, "kinds")) {
        requireKeys(node, {"kind", "group", "images"});
        config.kinds.push_back({textAt(node, "kind", true), textAt(node, "group"), textsAt(node, "images")});
    }
    config.commitTemplate = textAt(root, "commitTemplate");
    config.forge = textAt(root, "forge");
    if (!isOneOf(config.forge, {"", "github", "gitlab", "gitea", "bitbucket", "azure"}))
        reject(root["forge"], "forge has to be github, gitlab, gitea, bitbucket or azure");
    return config;
}

} // namespace

Result<Config> Config::read(const Snapshot& snapshot) {
    if (!snapshot.find(fileName))
        return Config();
    const auto bytes = snapshot.read(std::string(fileName));
    SLIPWAY_CHECK(bytes);
    const auto document = yaml::Document::parse(fileName, *bytes);
    if (!document)
        return fail("invalid-config", document.error().message, document.error().location,
                    "Mend the syntax and commit the file.");
    if (!(*document)->root())
        return Config();
    const yaml::Node* version = yaml::get((*document)->root(), "version");
    if (version && yaml::text(version) != std::to_string(currentVersion)) {
        if (toQt(yaml::text(version)).toInt() > currentVersion)
            return fail("newer-format", "version " + printable(yaml::text(version)) + " is from a newer Slipway",
                        yaml::locate(version), "Upgrade Slipway to open this repository.");
        return fail("invalid-config", "version has to be 1", yaml::locate(version));
    }
    try {
        return configFrom(YAML::Load((*document)->text()));
    } catch (const YAML::Exception& error) {
        return fail("invalid-config", printable(error.msg), {fileName, error.mark.line + 1, error.mark.column + 1},
                    "Mend the file and commit it.");
    }
}

bool Config::ignores(std::string_view path) const {
    return std::any_of(ignore.begin(), ignore.end(), [&](const std::string& pattern) {
        const std::string glob =
            paths::resolve("", pattern.starts_with('/') ? pattern.substr(1) : pattern).value_or(pattern);
        return paths::matchesGlob(path, glob) || paths::matchesGlob(path, glob + "/**");
    });
}

} // namespace slipway
