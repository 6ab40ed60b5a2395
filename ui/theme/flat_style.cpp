#include "theme/flat_style.h"

#include "theme/theme.h"

#include <QPainter>
#include <QStyleOption>

namespace slipway::ui {
namespace {

void paintRoundedBox(QPainter& painter, const QRect& rect, Tone outline, Tone fill, int radius) {
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(theme::color(outline));
    painter.setBrush(theme::color(fill));
    painter.drawRoundedRect(QRectF(rect).adjusted(0.5, 0.5, -0.5, -0.5), radius, radius);
    painter.restore();
}

} // namespace

void paintTick(QPainter& painter, const QRect& box, Qt::CheckState state) {
    const bool empty = state == Qt::Unchecked;
    paintRoundedBox(painter, box, empty ? Tone::Muted : Tone::Accent, empty ? Tone::Surface : Tone::Accent, 3);
    if (!empty)
        theme::icon(state == Qt::Checked ? "check" : "minus", Tone::OnAccent)
            .paint(&painter, box.adjusted(1, 1, -1, -1));
}

void FlatStyle::drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                              const QWidget* widget) const {
    if (element == PE_IndicatorCheckBox) {
        paintTick(*painter, option->rect,
                  option->state & State_On         ? Qt::Checked
                  : option->state & State_NoChange ? Qt::PartiallyChecked
                                                   : Qt::Unchecked);
    } else if (element == PE_PanelScrollAreaCorner) {
        painter->fillRect(option->rect, theme::color(Tone::Surface));
    } else if (element == PE_FrameFocusRect) {
        if (option->state & State_KeyboardFocusChange)
            painter->fillRect(option->rect.adjusted(0, option->rect.height() - 1, 0, 0), theme::color(Tone::Accent));
    } else {
        QProxyStyle::drawPrimitive(element, option, painter, widget);
    }
}

void FlatStyle::drawComplexControl(ComplexControl control, const QStyleOptionComplex* option, QPainter* painter,
                                   const QWidget* widget) const {
    if (control != CC_ComboBox) {
        QProxyStyle::drawComplexControl(control, option, painter, widget);
        return;
    }
    const Tone fill = !(option->state & State_Enabled)  ? Tone::Panel
                      : option->state & State_MouseOver ? Tone::Selection
                                                        : Tone::Surface;
    paintRoundedBox(*painter, option->rect, option->state & State_HasFocus ? Tone::Accent : Tone::Border, fill, 5);
    const QRect arrow = subControlRect(control, option, SC_ComboBoxArrow, widget);
    theme::icon("chevron-down")
        .paint(painter, alignedRect(option->direction, Qt::AlignLeft | Qt::AlignVCenter, {14, 14}, arrow));
}

QRect FlatStyle::subControlRect(ComplexControl control, const QStyleOptionComplex* option, SubControl part,
                                const QWidget* widget) const {
    const QRect rect = QProxyStyle::subControlRect(control, option, part, widget);
    return control == CC_ComboBox && part == SC_ComboBoxEditField ? rect.adjusted(3, 0, 0, 0) : rect;
}

QSize FlatStyle::sizeFromContents(ContentsType type, const QStyleOption* option, const QSize& size,
                                  const QWidget* widget) const {
    const QSize own = QProxyStyle::sizeFromContents(type, option, size, widget);
    // As high as the fields and buttons of the style sheet.
    return type == CT_ComboBox ? QSize(own.width() + 8, theme::rowHeight() + 2) : own;
}

int FlatStyle::styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                         QStyleHintReturn* result) const {
    // A list below the box scrolls; Fusion's menu over it would fill the screen with 60 environments.
    return hint == SH_ComboBox_Popup ? 0 : QProxyStyle::styleHint(hint, option, widget, result);
}

} // namespace slipway::ui
