#include "cluster/binding.h"

#include "base/process.h"
#include "base/storage.h"
#include "cluster/json.h"

#include <QDir>
#include <QJsonDocument>
#include <QLockFile>

#include <algorithm>

namespace slipway::cluster {
namespace {

constexpr int bindingsVersion = 1;

std::string bindingsFile() {
    return storage::configFolder() + "/contexts.json";
}

QString cloneKey(const Project& project) {
    return toQt(project.reader().options().trustKey);
}

Result<QJsonObject> readClones() {
    const std::string path = bindingsFile();
    if (!QFile::exists(toQt(path)))
        return QJsonObject();
    const auto bytes = storage::readFile(path);
    SLIPWAY_CHECK(bytes);
    const QJsonObject root = QJsonDocument::fromJson(QByteArray::fromStdString(*bytes)).object();
    const int version = root["version"].toInt();
    if (version > bindingsVersion)
        return fail("newer-version", "this file is of version " + std::to_string(version) + ", from a newer Slipway",
                    {path}, "Upgrade Slipway.");
    if (version != bindingsVersion || !root["clones"].isObject())
        return fail("damaged-file", "this is not a list of contexts", {path},
                    "Mend the file, or delete it and choose the contexts again.");
    return root["clones"].toObject();
}

/// An undefined entry removes the binding.
Status storeBinding(const Project& project, const std::string& environment, const QJsonValue& entry) {
    constexpr int patienceMilliseconds = 10'000;
    QDir().mkpath(toQt(storage::configFolder()));
    QLockFile lock(toQt(bindingsFile() + ".lock"));
    if (!lock.tryLock(patienceMilliseconds))
        return fail("unwritable", "cannot be locked for writing", {bindingsFile()});
    auto clones = readClones();
    SLIPWAY_CHECK(clones);
    QJsonObject environments = clones->take(cloneKey(project)).toObject();
    environments.insert(toQt(environment), entry);
    if (!environments.isEmpty())
        clones->insert(cloneKey(project), environments);
    const QJsonObject root{{"version", bindingsVersion}, {"clones", *clones}};
    return storage::replaceFile(bindingsFile(), QJsonDocument(root).toJson().toStdString());
}

} // namespace

Result<Bindings> readBindings(const Project& project) {
    const auto clones = readClones();
    SLIPWAY_CHECK(clones);
    const QJsonObject environments = clones->value(cloneKey(project)).toObject();
    Bindings bindings;
    for (auto entry = environments.begin(); entry != environments.end(); ++entry)
        bindings[entry.key().toStdString()] = {textAt(*entry, "/context"), textAt(*entry, "/namespace")};
    return bindings;
}

Status bind(const Project& project, const std::string& environment, const Binding& binding) {
    const auto contexts = availableContexts();
    SLIPWAY_CHECK(contexts);
    if (std::find(contexts->begin(), contexts->end(), binding.context) == contexts->end())
        return fail("unknown-context", "the kubeconfig has no context " + printable(binding.context), {},
                    contexts->empty() ? "Set up kubectl first." : "Choose from " + listed(*contexts, 20) + '.');
    QJsonObject entry{{"context", toQt(binding.context)}};
    if (!binding.nameSpace.empty())
        entry.insert("namespace", toQt(binding.nameSpace));
    return storeBinding(project, environment, entry);
}

Status unbind(const Project& project, const std::string& environment) {
    return storeBinding(project, environment, QJsonValue::Undefined);
}

Result<std::vector<std::string>> availableContexts() {
    const auto output = outputOf({.program = "kubectl", .arguments = {"config", "get-contexts", "--output=name"}});
    SLIPWAY_CHECK(output);
    std::vector<std::string> contexts;
    for (const auto line : split(*output, '\n')) {
        if (!trim(line).empty())
            contexts.emplace_back(trim(line));
    }
    return contexts;
}

} // namespace slipway::cluster
