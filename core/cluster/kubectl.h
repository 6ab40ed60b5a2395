#pragma once

#include "cluster/status.h"

#include <QJsonArray>

#include <set>

namespace slipway::cluster {

/// The group that serves the workload's kind today; empty for the core group.
std::string apiGroup(const Workload& workload);
bool isBuiltIn(const Workload& workload);
/// The kind as kubectl names it, such as `deployment.apps`. Fails for text that kubectl would read as something else.
Result<std::string> resourceType(const Workload& workload);

/// Reads from one context through the user's kubectl. Failures have the codes `unreachable`, `forbidden`,
/// `login-expired`, `unknown-kind`, `unknown-context` and those of runProcess.
class Kubectl {
public:
    Kubectl(std::string context, StatusOptions options);

    /// The namespace that the kubeconfig gives the context. Contacts no cluster.
    Result<std::string> contextNamespace() const;
    /// Every object of a type, or the reason why not, for each of the namespaces.
    std::map<std::string, Result<QJsonArray>> list(const std::string& type,
                                                   const std::set<std::string>& namespaces) const;

private:
    Result<QJsonValue> ask(std::vector<std::string> arguments) const;
    Result<QJsonArray> get(const std::string& type, const std::string& scope) const;

    std::string m_context;
    StatusOptions m_options;
};

} // namespace slipway::cluster
