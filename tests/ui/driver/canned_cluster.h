#pragma once

#include <QJsonArray>
#include <QTemporaryDir>

namespace slipway::test {

/// A `kubectl` on PATH that lists Deployments from a file, for the context `test`. The real one is tested against a
/// real API server in tests/cli; the window only has to show what the core makes of it.
class CannedCluster {
public:
    enum class Rollout { Done, Halfway, PastDeadline };

    CannedCluster();
    ~CannedCluster();

    /// `containers` holds names and images; a name that starts with `init:` is an init container's.
    void setDeployment(const QString& nameSpace, const QString& name,
                       const QList<std::pair<QString, QString>>& containers, Rollout rollout = Rollout::Done);
    /// Makes every call fail with this complaint.
    void fail(const QByteArray& complaint) const;
    /// The arguments of each call, a line for each.
    std::string calls() const;

private:
    void write(const char* name, const QByteArray& bytes) const;

    QTemporaryDir m_folder;
    QByteArray m_path = qgetenv("PATH");
    QMap<QString, QJsonValue> m_deployments;
};

} // namespace slipway::test
