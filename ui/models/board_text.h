#pragma once

#include "models/board_model.h"

#include <QCoreApplication>

namespace slipway::ui {

/// Everything that the board's signs mean, in words: for tooltips and screen readers.
class BoardText {
    Q_DECLARE_TR_FUNCTIONS(BoardText)

public:
    static QString ofCell(const BoardModel& model, const BoardCell& cell);
    static QString ofRow(const BoardModel::Row& row);
    static QString ofColumn(const BoardModel& model, int section);
    /// Who locked a workload, and why.
    static QString ofLock(const Workload& workload);
    /// `init` or `sidecar`; nothing for a main container.
    static QString ofRole(Container::Role role);
    static QString ofClusterState(const cluster::ContainerStatus& status);
};

} // namespace slipway::ui
