#include "delegates/list_delegate.h"

#include "delegates/strip.h"

#include <QKeyEvent>

namespace slipway::ui {
namespace {

void paintTick(QPainter& painter, const QRect& line, bool ticked) {
    const QRect box(line.left() + 8, line.center().y() - Strip::iconSize / 2 + 1, Strip::iconSize, Strip::iconSize);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(theme::color(ticked ? Tone::Accent : Tone::Muted));
    painter.setBrush(theme::color(ticked ? Tone::Accent : Tone::Surface));
    painter.drawRoundedRect(QRectF(box).adjusted(0.5, 0.5, -0.5, -0.5), 3, 3);
    if (ticked)
        theme::icon("check", Tone::OnAccent).paint(&painter, box.adjusted(1, 1, -1, -1));
}

} // namespace

ListDelegate::ListDelegate(const ListModel& model, Qt::TextElideMode titleElide, QObject* parent)
    : QStyledItemDelegate(parent), m_model(model), m_titleElide(titleElide) {}

int ListDelegate::twoLineHeight() {
    return 2 * theme::rowHeight() - 6;
}

void ListDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const {
    const ListRow row = m_model.rowAt(index.row());
    const bool twoLines = option.rect.height() >= twoLineHeight();
    const int half = option.rect.height() / 2;
    const QRect top = twoLines ? option.rect.adjusted(0, 4, 0, -half) : option.rect;
    const int indent = Strip::iconSize + Strip::gap + 2;
    painter->save();
    paintRowBackground(*painter, option);
    Strip first(*painter, top);
    if (row.tick) {
        paintTick(*painter, top, row.tick == Qt::Checked);
        first.skip(indent);
    } else if (!row.icon.isEmpty()) {
        first.icon(row.icon, row.tone);
        first.skip(2);
    }
    first.textRight(row.aside, Tone::Muted, theme::smallFont());
    const int badge = row.badge.isEmpty() ? 0 : Strip::badgeWidth(row.badge) + Strip::gap;
    first.text(row.title, row.dimmed ? Tone::Muted : Tone::Text, option.font, m_titleElide,
               std::max(first.room() - badge, first.room() / 2));
    first.badge(row.badge, row.tone);
    Strip second(*painter, option.rect.adjusted(row.tick || !row.icon.isEmpty() ? indent : 0, half, 0, -4));
    (twoLines ? second : first).text(row.detail.simplified(), Tone::Muted, theme::smallFont());
    painter->restore();
}

bool ListDelegate::editorEvent(QEvent* event, QAbstractItemModel* model, const QStyleOptionViewItem& option,
                               const QModelIndex& index) {
    const auto tick = m_model.rowAt(index.row()).tick;
    const bool clicked = event->type() == QEvent::MouseButtonRelease &&
                         static_cast<QMouseEvent*>(event)->button() == Qt::LeftButton &&
                         static_cast<QMouseEvent*>(event)->position().x() < option.rect.left() + 2 * Strip::iconSize;
    const bool pressed = event->type() == QEvent::KeyPress && static_cast<QKeyEvent*>(event)->key() == Qt::Key_Space;
    return tick && (clicked || pressed) &&
           model->setData(index, tick == Qt::Checked ? Qt::Unchecked : Qt::Checked, Qt::CheckStateRole);
}

} // namespace slipway::ui
