#pragma once

#include "models/diff_model.h"
#include "theme/theme.h"

#include <QAbstractItemDelegate>

namespace slipway::ui {

class DiffDelegate : public QAbstractItemDelegate {
    Q_OBJECT

public:
    DiffDelegate(const DiffModel& model, QObject* parent);

    /// Moves the text of both sides to the left, under their line numbers.
    void setScroll(int pixels) { m_scroll = pixels; }
    int gutterWidth() const;
    /// Where a line's changed characters begin and end, in pixels from its start.
    std::pair<int, int> changedSpan(const QModelIndex& index) const;
    int characterWidth() const { return QFontMetrics(m_font).horizontalAdvance('0'); }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;

private:
    void paintHeading(QPainter& painter, const QStyleOptionViewItem& option, const QModelIndex& index) const;
    void paintLine(QPainter& painter, const QStyleOptionViewItem& option, const QModelIndex& index) const;
    void paintText(QPainter& painter, const QRect& rect, const FileDiff& file, const DiffLine& line) const;

    const DiffModel& m_model;
    QFont m_font = theme::monospace();
    int m_scroll = 0;
};

} // namespace slipway::ui
