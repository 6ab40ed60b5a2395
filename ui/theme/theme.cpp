#include "theme/theme.h"

#include "theme/flat_style.h"
#include "theme/system_scheme.h"

#include <QApplication>
#include <QFile>
#include <QFontDatabase>
#include <QPointer>
#include <QWidget>

#include <array>

namespace slipway::ui::theme {
namespace {

struct Swatch {
    const char* name; ///< In the style sheet.
    QRgb light;
    QRgb dark;
};

// In the order of Tone.
constexpr std::array swatches{
    Swatch{"surface", 0xFFFFFF, 0x1A1D21},     Swatch{"panel", 0xF3F5F7, 0x24282E},
    Swatch{"border", 0xD3D8DE, 0x3B424B},      Swatch{"text", 0x1C2127, 0xE4E8EC},
    Swatch{"muted", 0x56606B, 0xA3ADB8},       Swatch{"accent", 0x0B5CC2, 0x7AB4FF},
    Swatch{"onAccent", 0xFFFFFF, 0x0E1B2C},    Swatch{"selection", 0xDFEBFB, 0x223650},
    Swatch{"ok", 0x176E37, 0x6CCB8B},          Swatch{"warning", 0x855600, 0xE5B454},
    Swatch{"danger", 0xB3261E, 0xFF948C},      Swatch{"addedLine", 0xE5F6E9, 0x1B3123},
    Swatch{"addedSpan", 0xB2E5BF, 0x245536},   Swatch{"removedLine", 0xFDECEA, 0x3A2022},
    Swatch{"removedSpan", 0xF7C0BB, 0x6E2C2E}, Swatch{"warningFill", 0xFFF4DB, 0x372E19},
    Swatch{"key", 0x1F4F99, 0x9CC4F5},         Swatch{"literal", 0x7B3FA0, 0xD3A8F0},
};

Scheme chosenScheme = Scheme::System;
bool showsDark = false;

QPalette makePalette() {
    QPalette palette(color(Tone::Panel), color(Tone::Panel));
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::HighlightedText,
                            QPalette::ToolTipText}) {
        palette.setColor(role, color(Tone::Text));
        palette.setColor(QPalette::Disabled, role, color(Tone::Muted));
    }
    palette.setColor(QPalette::Base, color(Tone::Surface));
    palette.setColor(QPalette::ToolTipBase, color(Tone::Surface));
    palette.setColor(QPalette::AlternateBase, color(Tone::Panel));
    palette.setColor(QPalette::Highlight, color(Tone::Selection));
    palette.setColor(QPalette::PlaceholderText, color(Tone::Muted));
    palette.setColor(QPalette::Link, color(Tone::Accent));
    palette.setColor(QPalette::LinkVisited, color(Tone::Accent));
    return palette;
}

QString makeStyleSheet() {
    QFile file(":/style.qss");
    QString sheet = file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
    for (const auto& swatch : swatches)
        sheet.replace(QString("$(%1)").arg(swatch.name), QColor(showsDark ? swatch.dark : swatch.light).name());
    return sheet;
}

} // namespace

void apply(Scheme scheme, QWidget& window) {
    static QPointer<SystemScheme> system;
    if (!system) {
        system = new SystemScheme(qApp);
        QApplication::setStyle(new FlatStyle);
    }
    const bool first = window.styleSheet().isEmpty();
    if (first)
        QObject::connect(system, &SystemScheme::changed, &window, [&window] { apply(chosenScheme, window); });
    chosenScheme = scheme;
    const bool dark = scheme == Scheme::System ? system->isDark() : scheme == Scheme::Dark;
    if (std::exchange(showsDark, dark) == dark && !first)
        return;
    QApplication::setPalette(makePalette());
    // Under a sheet on the application, Qt styles a whole page again at each step of putting it together.
    window.setStyleSheet(makeStyleSheet());
}

bool isDark() {
    return showsDark;
}

QColor color(Tone tone) {
    const Swatch& swatch = swatches.at(static_cast<std::size_t>(tone));
    return {showsDark ? swatch.dark : swatch.light};
}

QFont monospace() {
    QFont font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    if (!QFontInfo(font).fixedPitch())
        font.setFamily("monospace");
    font.setStyleHint(QFont::Monospace);
    font.setPointSizeF(QApplication::font().pointSizeF());
    return font;
}

QFont smallFont() {
    QFont font = QApplication::font();
    font.setPointSizeF(font.pointSizeF() * 0.9);
    return font;
}

QFont strongFont() {
    QFont font = QApplication::font();
    font.setWeight(QFont::DemiBold);
    return font;
}

QFont titleFont() {
    QFont font = strongFont();
    font.setPointSizeF(font.pointSizeF() * 1.12);
    return font;
}

int rowHeight() {
    return QFontMetrics(QApplication::font()).height() + 10;
}

} // namespace slipway::ui::theme
