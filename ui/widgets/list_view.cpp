#include "widgets/list_view.h"

namespace slipway::ui {

ListView::ListView(const char* objectName, const QString& accessibleName, Lines lines, Qt::TextElideMode titleElide)
    : RowView(objectName, accessibleName), m_rows(new ListModel(this)) {
    QTableView::setModel(m_rows);
    setItemDelegate(new ListDelegate(*m_rows, titleElide, this));
    if (lines == Lines::Two)
        setRowsHeight(ListDelegate::twoLineHeight());
    const auto open = [this](const QModelIndex& index) { emit opened(index.row()); };
    connect(this, &RowView::entered, this, open);
    connect(this, &RowView::doubleClicked, this, open);
    connect(selectionModel(), &QItemSelectionModel::currentChanged, this, [this](const QModelIndex& index) {
        if (index.isValid())
            emit currentRowChanged(index.row());
    });
}

} // namespace slipway::ui
