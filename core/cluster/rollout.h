#pragma once

#include "cluster/status.h"

#include <QJsonObject>

namespace slipway::cluster {

/// What a controller says of its own progress, whatever the images are.
struct RolloutVerdict {
    State state = State::InStep; ///< InStep, RollingOut or Stuck.
    std::string detail;
    Rollout counts;
    /// Whether pods of an older spec may rightly remain, as below a partition or in a CronJob's last run.
    bool keepsOldPods = false;
    /// Whether the controller vouches that every pod is of the current spec.
    bool replacedAllPods = false;
};

/// For Deployments, StatefulSets and DaemonSets, these are the rules of `kubectl rollout status`.
RolloutVerdict judgeRollout(const QJsonObject& live);

} // namespace slipway::cluster
