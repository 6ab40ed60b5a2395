#include "delegates/board_delegate.h"

#include "base/text.h"
#include "delegates/strip.h"
#include "models/board_text.h"
#include "state/wording.h"

#include <QApplication>

namespace slipway::ui {
namespace {

/// Before a version: the place of the sign that it differs from the one to its left.
constexpr int differsSlot = Strip::iconSize + Strip::gap;

void paintEnvironmentSigns(Strip& strip, const BoardColumn& column) {
    const auto any = [&](const auto& has) {
        return std::any_of(column.environments.begin(), column.environments.end(), has);
    };
    if (any([](const Environment* each) { return !each->gaps.empty(); }))
        strip.icon("warning", Tone::Warning, Qt::RightEdge);
    if (any([](const Environment* each) { return !each->frozen.empty(); }))
        strip.icon("frozen", Tone::Accent, Qt::RightEdge);
    if (any([](const Environment* each) { return each->pullRequestOnly; }))
        strip.icon("branch", Tone::Muted, Qt::RightEdge);
}

} // namespace

BoardDelegate::BoardDelegate(const BoardModel& model, QObject* parent) : QStyledItemDelegate(parent), m_model(model) {}

void BoardDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const {
    const auto& row = m_model.rowAt(index.row());
    painter->save();
    paintRowBackground(*painter, option);
    if (!(option.state & QStyle::State_HasFocus))
        paintRules(*painter, option.rect, index.row());
    Strip strip(*painter, option.rect.adjusted(0, 0, -2, 0), 6);
    const BoardCell* cell = m_model.cellAt(index);
    const bool showsVersion = row.line || (m_model.isFolded(row) && !m_model.isPacked() && !m_model.isGroupedByImage());
    if (cell && showsVersion && cell->differs && index.column() > 0)
        strip.icon("differs", Tone::Muted);
    else
        strip.skip(differsSlot);

    if (cell && showsVersion) {
        paintSigns(strip, *cell);
        paintVersion(strip, *cell);
    } else if (const BoardColumn* column = m_model.columnAt(index); column && !row.line && m_model.isPacked()) {
        paintEnvironmentSigns(strip, *column);
        strip.text(column->title, Tone::Muted, theme::smallFont(), Qt::ElideLeft);
    } else if (column && row.line) {
        strip.text("–", Tone::Muted, m_monospace);
    }
    painter->restore();
}

void BoardDelegate::paintVersion(Strip& strip, const BoardCell& cell) const {
    const QString version = Wording::version(cell.ref.container->image);
    if (const ImageWish* wish = m_model.session().staging().draft()->wishFor(cell.ref.key());
        wish && (wish->tag != cell.ref.container->image.tag ||
                 (!wish->digest.empty() && wish->digest != cell.ref.container->image.digest))) {
        QFont bold = m_monospace;
        bold.setBold(true);
        const QString wanted = "→ " + Wording::version({{}, wish->tag, wish->tag.empty() ? wish->digest : ""});
        strip.text(version, Tone::Muted, m_monospace, Qt::ElideMiddle,
                   strip.room() - QFontMetrics(bold).horizontalAdvance(wanted) - Strip::gap);
        strip.text(wanted, Tone::Accent, bold, Qt::ElideMiddle);
        return;
    }
    const Standing* standing = m_model.standingOf(cell);
    const QString behind = !standing               ? QString()
                           : standing->behind > 0  ? QString("↑%1").arg(standing->behind)
                           : standing->digestMoved ? tr("moved")
                                                   : QString();
    const QString drift = cell.drift == BoardCell::Drift::Lags    ? tr("lags")
                          : cell.drift == BoardCell::Drift::Leads ? tr("ahead")
                                                                  : QString();
    int reserved = 0;
    for (const QString& badge : {behind, drift})
        reserved += badge.isEmpty() ? 0 : Strip::badgeWidth(badge) + Strip::gap;
    strip.text(version, Tone::Text, m_monospace, Qt::ElideMiddle, std::max(strip.room() - reserved, strip.room() / 2));
    strip.badge(behind, Tone::Accent);
    strip.badge(drift, Tone::Warning);
}

void BoardDelegate::paintSigns(Strip& strip, const BoardCell& cell) const {
    Session& session = m_model.session();
    if (const auto status = session.clusters().statusOf(cell.ref)) {
        const auto [tone, icon] = signOf(status->state);
        const QString name = toQt(cluster::stateName(status->state));
        const int version = QFontMetrics(m_monospace).horizontalAdvance(Wording::version(cell.ref.container->image));
        if (status->state != cluster::State::InStep &&
            strip.room() - Strip::badgeWidth(name) > version + 2 * differsSlot)
            strip.badge(name, tone, Qt::RightEdge);
        else
            strip.icon(icon, tone, Qt::RightEdge);
    }
    const Standing* standing = m_model.standingOf(cell);
    if (cell.ref.container->blocker)
        strip.icon("error", Tone::Danger, Qt::RightEdge);
    else if (standing && standing->problem)
        strip.icon("warning", Tone::Warning, Qt::RightEdge);
    if (cell.ref.workload->locked())
        strip.icon("lock", Tone::Warning, Qt::RightEdge);
    if (cell.ref.container->automated)
        strip.icon("bolt", Tone::Ok, Qt::RightEdge);
    if (session.clone().isEdited(cell.ref.container->source.file))
        strip.icon("pencil", Tone::Warning, Qt::RightEdge);
}

void BoardDelegate::paintRules(QPainter& painter, const QRect& rect, int row) const {
    if (row + 1 == m_model.rowCount() || m_model.rowAt(row + 1).group != m_model.rowAt(row).group) {
        QColor rule = theme::color(Tone::Border);
        rule.setAlphaF(0.6F);
        painter.fillRect(rect.left(), rect.bottom(), rect.width(), 1, rule);
    }
}

void BoardDelegate::paintName(QPainter& painter, const QRect& rect, int row, bool selected) const {
    const auto& at = m_model.rowAt(row);
    painter.fillRect(rect, theme::color(selected ? Tone::Panel : Tone::Surface));
    paintRules(painter, rect, row);
    painter.fillRect(rect.right(), rect.top(), 1, rect.height(), theme::color(Tone::Border));
    Strip strip(painter, rect);
    if (at.line)
        strip.skip(differsSlot);
    else
        strip.icon(m_model.isFolded(at) ? "chevron-right" : "chevron-down", Tone::Muted);
    if (!at.line || at.standsAlone) {
        strip.text(at.group->title, Tone::Text, theme::strongFont(), Qt::ElideMiddle);
        if (at.line && at.line->title != at.group->title)
            strip.text("› " + at.line->title, Tone::Text, QApplication::font());
        strip.text(at.group->detail, Tone::Muted, theme::smallFont());
        return;
    }
    const QString role = BoardText::ofRole(at.line->role);
    strip.skip(12);
    strip.text(at.line->title, Tone::Text, QApplication::font(), Qt::ElideMiddle,
               strip.room() - (role.isEmpty() ? 0 : Strip::badgeWidth(role) + Strip::gap));
    strip.badge(role, Tone::Muted);
    // Of an image's name the end tells most.
    const QString detail = m_model.isGroupedByImage() ? at.line->detail : at.line->detail.section('/', -2);
    if (strip.room() > 4 * differsSlot)
        strip.text(detail, Tone::Muted, theme::smallFont(),
                   m_model.isGroupedByImage() ? Qt::ElideRight : Qt::ElideLeft);
}

void BoardDelegate::paintColumnTitle(QPainter& painter, const QRect& rect, int section) const {
    painter.fillRect(rect, theme::color(Tone::Surface));
    painter.fillRect(rect.left(), rect.bottom(), rect.width(), 1, theme::color(Tone::Border));
    Strip strip(painter, rect.adjusted(0, 0, -2, 0), 6);
    strip.skip(differsSlot);
    const BoardColumn* column = m_model.columnAt(section);
    if (column) {
        const auto& bindings = m_model.session().clusters().bindings();
        if (std::any_of(column->environments.begin(), column->environments.end(),
                        [&](const Environment* each) { return bindings.contains(each->name); }))
            strip.icon("cluster", Tone::Muted, Qt::RightEdge);
        paintEnvironmentSigns(strip, *column);
    }
    strip.text(m_model.headerData(section, Qt::Horizontal, Qt::DisplayRole).toString(),
               column ? Tone::Text : Tone::Muted, column ? theme::strongFont() : QApplication::font(), Qt::ElideLeft);
}

int BoardDelegate::naturalWidth(int section) const {
    constexpr int shortest = 9;
    constexpr int longest = 26;
    constexpr int signs = 3 * differsSlot + 16;
    const int character = QFontMetrics(m_monospace).horizontalAdvance('0');
    const BoardColumn* column = m_model.columnAt(section);
    if (!column)
        return longest * character + signs;
    const int title = QFontMetrics(theme::strongFont()).horizontalAdvance(column->title) - differsSlot;
    return std::clamp(std::max(column->longestVersion * character, title), shortest * character, longest * character) +
           signs;
}

} // namespace slipway::ui
