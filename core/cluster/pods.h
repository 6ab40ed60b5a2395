#pragma once

#include "image/reference.h"

#include <QJsonArray>
#include <QJsonObject>

#include <map>
#include <vector>

namespace slipway::cluster {

/// One container of one pod.
struct PodContainer {
    std::string pod;
    std::string name;
    bool init = false;
    ImageRef image;       ///< From the pod's spec, since a runtime may report any name that the image has.
    std::string reported; ///< The runtime's name for the image.
    std::string digest;
    std::string failure; ///< Why it cannot start, if waiting will not help.
    bool pending = false;
};

/// The pods of one namespace that are neither finished nor terminating.
class Pods {
public:
    explicit Pods(const QJsonArray& pods = {});

    /// The containers of the pods that a live workload runs.
    std::vector<PodContainer> containersOf(const QJsonObject& workload) const;

private:
    /// By each name that the pod's workload may have, so that a fleet is not compared pod by workload.
    std::multimap<std::string, QJsonObject> m_byOwner;
    std::multimap<std::string, QJsonObject> m_byRelease;
    std::vector<QJsonObject> m_ownerless;
};

/// The name under which Helm knows a HelmRelease, and the namespace of its pods. Empty for other kinds.
std::string helmReleaseName(const QJsonObject& workload);
std::string podNamespace(const QJsonObject& workload);

} // namespace slipway::cluster
