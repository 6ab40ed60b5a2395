#pragma once

#include "cluster/pods.h"
#include "cluster/status.h"

namespace slipway::cluster {

/// Holds a workload against its live object and pods. A container whose live spec differs is left as NotSynced,
/// for `explainDrift` to look into. The workload's own state is that of its rollout alone.
WorkloadStatus compareWorkload(const Workload& workload, const QJsonObject& live, const Pods& pods);

} // namespace slipway::cluster
