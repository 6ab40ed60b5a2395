#pragma once

#include "models/list_model.h"

#include <QStyledItemDelegate>

namespace slipway::ui {

/// Paints the rows of a ListModel, on one line or on two, and lets them be ticked.
class ListDelegate : public QStyledItemDelegate {
    Q_OBJECT

public:
    ListDelegate(const ListModel& model, Qt::TextElideMode titleElide, QObject* parent);

    static int twoLineHeight();

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
    bool editorEvent(QEvent* event, QAbstractItemModel* model, const QStyleOptionViewItem& option,
                     const QModelIndex& index) override;

private:
    const ListModel& m_model;
    Qt::TextElideMode m_titleElide;
};

} // namespace slipway::ui
