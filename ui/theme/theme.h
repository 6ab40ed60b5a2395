#pragma once

#include <QColor>
#include <QFont>
#include <QIcon>

class QWidget;

namespace slipway::ui {

/// What a colour means. Nothing outside of the theme names a colour value.
enum class Tone {
    Surface,
    Panel,
    Border,
    Text,
    Muted,
    Accent,
    OnAccent,
    Selection,
    Ok,
    Warning,
    Danger,
    AddedLine,
    AddedSpan,
    RemovedLine,
    RemovedSpan,
    WarningFill,
    Key,
    Literal,
};

enum class Scheme { System, Light, Dark };

namespace theme {

/// Styles a window and all that it opens. With `System`, it goes on following the desktop.
void apply(Scheme scheme, QWidget& window);
bool isDark();
QColor color(Tone tone);
/// An icon of resources/icons, drawn at any scale in the colour that the tone has at that moment.
QIcon icon(const QString& name, Tone tone = Tone::Muted);
QFont monospace();
QFont smallFont();
QFont strongFont();
QFont titleFont();
int rowHeight();

} // namespace theme
} // namespace slipway::ui
