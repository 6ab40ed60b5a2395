#pragma once

#include "models/board_model.h"
#include "widgets/list_view.h"

namespace slipway::ui {

/// Beside the board while nothing is chosen: how many containers are in each state, with the sign that marks them.
class Overview : public QFrame {
    Q_OBJECT

public:
    explicit Overview(const BoardModel& model);

signals:
    void stateChosen(slipway::ui::BoardFilter::State state);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void count();

    const BoardModel& m_model;
    ElidedLabel* m_totals;
    ListView* m_list;
    std::vector<BoardFilter::State> m_listed;
    QTimer m_recount;
};

} // namespace slipway::ui
