#pragma once

#include "cluster/status.h"

#include <QJsonObject>

/// Tells a live image that is merely behind git from one that somebody set by hand.
namespace slipway::cluster {

/// A container whose live image is not git's.
struct Drift {
    const Workload* workload;
    const Container* container;
    QJsonObject live;
    ContainerStatus* status;
};

/// Gives each status the state NotSynced, ChangedByHand or Absent, and the evidence as its detail.
void explainDrift(const Project& project, const Environment& environment, const std::vector<Drift>& drifts,
                  const Cancel& cancel);

} // namespace slipway::cluster
