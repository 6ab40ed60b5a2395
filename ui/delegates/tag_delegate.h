#pragma once

#include "models/tag_model.h"

#include <QStyledItemDelegate>

namespace slipway::ui {

class TagDelegate : public QStyledItemDelegate {
    Q_OBJECT

public:
    TagDelegate(const TagModel& model, QObject* parent) : QStyledItemDelegate(parent), m_model(model) {}

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;

private:
    const TagModel& m_model;
    QFont m_monospace = theme::monospace();
};

} // namespace slipway::ui
