#include "cluster/kubectl.h"

#include "base/process.h"
#include "cluster/json.h"

#include <QJsonDocument>
#include <re2/re2.h>

#include <algorithm>

namespace slipway::cluster {
namespace {

// kubectl logs each retry of discovery before it states the cause.
std::string statedCause(const std::string& complaint) {
    static const RE2 logLine(R"([EWI]\d{4} \d\d:.*)");
    std::vector<std::string> lines;
    for (const auto line : split(complaint, '\n')) {
        if (!trim(line).empty() && !RE2::FullMatch(std::string(line), logLine))
            lines.emplace_back(trim(line));
    }
    return printable(lines.empty() ? complaint : join(lines, " "));
}

// kubectl exits with 1 whatever went wrong, so only its words tell the causes apart.
Diagnostic classifyComplaint(const std::string& context, const std::string& complaint) {
    const std::string cause = statedCause(complaint);
    const auto mentions = [said = lowercase(complaint)](std::initializer_list<std::string_view> phrases) {
        return std::any_of(phrases.begin(), phrases.end(), [&](auto phrase) { return contains(said, phrase); });
    };
    const std::string where = "context " + printable(context);
    if (mentions({"context was not found", "cannot locate context", "no context exists"}) ||
        (mentions({"context \""}) && mentions({"does not exist"})))
        return {"unknown-context", "the kubeconfig has no " + where, {}, "See `kubectl config get-contexts`."};
    if (mentions({"must be logged in", "(unauthorized)", "provide credentials", "getting credentials",
                  "please enter username", "tls: expired certificate"}))
        return {"login-expired", "the login for " + where + " is not accepted: " + cause, {}, "Sign in again."};
    if (mentions({"(forbidden)", " is forbidden", "forbidden: user"}))
        return {"forbidden", where + " refuses to list: " + cause, {}, "Ask for the right to list that kind."};
    if (mentions({"doesn't have a resource type"}) && !mentions({"couldn't get", "unable to retrieve"}))
        return {"unknown-kind", cause};
    return {"unreachable", where + " cannot be reached: " + cause, {}, "Check the network and the kubeconfig."};
}

} // namespace

std::string apiGroup(const Workload& workload) {
    const auto slash = workload.apiVersion.find('/');
    const std::string group = slash == std::string::npos ? "" : workload.apiVersion.substr(0, slash);
    if (group == "extensions")
        return workload.kind == "Job" ? "batch" : "apps";
    return group;
}

bool isBuiltIn(const Workload& workload) {
    return isOneOf(apiGroup(workload), {"", "apps", "batch"});
}

Result<std::string> resourceType(const Workload& workload) {
    static const RE2 plainType("[a-z][a-z0-9]*(\\.[a-z0-9][-a-z0-9]*)*");
    const std::string group = apiGroup(workload);
    const std::string type = lowercase(workload.kind) + (group.empty() ? "" : '.' + group);
    if (!RE2::FullMatch(type, plainType))
        return fail("invalid-kind", printable(type) + " is no kind that a cluster can serve", workload.location);
    return type;
}

Kubectl::Kubectl(std::string context, StatusOptions options)
    : m_context(std::move(context)), m_options(std::move(options)) {}

Result<QJsonValue> Kubectl::ask(std::vector<std::string> arguments) const {
    // With an empty name, kubectl would use the current context, which the user did not choose.
    if (m_context.empty())
        return fail("unknown-context", "the context's name is empty");
    arguments.insert(arguments.end(), {"--context=" + m_context, "--output=json"});
    const auto output = runProcess({.program = "kubectl",
                                    .arguments = std::move(arguments),
                                    .interactive = m_options.interactive,
                                    .timeout = m_options.timeout,
                                    .cancel = m_options.cancel});
    if (!output && output.error().code == "timed-out")
        return fail(classifyComplaint(m_context, output.error().message));
    SLIPWAY_CHECK(output);
    if (output->exitCode != 0)
        return fail(classifyComplaint(m_context, output->complaint()));
    const auto document = QJsonDocument::fromJson(QByteArray::fromStdString(output->out));
    if (!document.isObject())
        return fail("program-failed", "kubectl did not answer with a JSON object");
    return document.object();
}

Result<std::string> Kubectl::contextNamespace() const {
    const auto config = ask({"config", "view", "--minify"});
    SLIPWAY_CHECK(config);
    const std::string name = textAt(*config, "/contexts/0/context/namespace");
    return name.empty() ? "default" : name;
}

Result<QJsonArray> Kubectl::get(const std::string& type, const std::string& scope) const {
    return ask({"get", type, scope, "--show-managed-fields"}).map([](const QJsonValue& answer) {
        return listAt(answer, "/items");
    });
}

std::map<std::string, Result<QJsonArray>> Kubectl::list(const std::string& type,
                                                        const std::set<std::string>& namespaces) const {
    std::map<std::string, Result<QJsonArray>> lists;
    if (namespaces.size() > 1) {
        const auto everywhere = get(type, "--all-namespaces");
        // Many accounts may list only in their own namespaces.
        if (everywhere || everywhere.error().code != "forbidden") {
            for (const auto& name : namespaces)
                lists[name] = everywhere.map([](const QJsonArray&) { return QJsonArray(); });
            for (const QJsonValue item : everywhere.value_or(QJsonArray())) {
                if (const auto list = lists.find(textAt(item, "/metadata/namespace")); list != lists.end())
                    list->second->append(item);
            }
            return lists;
        }
    }
    for (const auto& name : namespaces)
        lists[name] = get(type, "--namespace=" + name);
    return lists;
}

} // namespace slipway::cluster
