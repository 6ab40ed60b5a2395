#pragma once

#include "delegates/list_delegate.h"
#include "widgets/controls.h"

namespace slipway::ui {

/// A ListModel with its view.
class ListView : public RowView {
    Q_OBJECT

public:
    enum class Lines { One, Two };

    ListView(const char* objectName, const QString& accessibleName, Lines lines,
             Qt::TextElideMode titleElide = Qt::ElideRight);

    ListModel& rows() const { return *m_rows; }
    /// -1 if there is none.
    int currentRow() const { return currentIndex().row(); }
    void setCurrentRow(int row) { setCurrentIndex(m_rows->index(row)); }

signals:
    void currentRowChanged(int row);
    /// By a double click or by Enter.
    void opened(int row);

private:
    ListModel* m_rows;
};

} // namespace slipway::ui
