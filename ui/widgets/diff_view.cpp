#include "widgets/diff_view.h"

#include "base/text.h"
#include "delegates/diff_delegate.h"
#include "widgets/controls.h"

#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QScrollBar>
#include <QWheelEvent>

namespace slipway::ui {

DiffView::DiffView(const char* objectName)
    : m_rows(new RowView("diffRows", tr("Diff"))), m_delegate(new DiffDelegate(m_model, this)),
      m_sideways(new QScrollBar(Qt::Horizontal)) {
    setObjectName(objectName);
    setFocusProxy(m_rows);
    m_rows->setModel(&m_model);
    m_rows->setItemDelegate(m_delegate);
    m_rows->setRowsHeight(m_delegate->sizeHint({}, {}).height());
    m_rows->setSelectionMode(QAbstractItemView::ContiguousSelection);
    m_rows->setSelectionBehavior(QAbstractItemView::SelectItems);
    m_rows->installEventFilter(this);
    m_rows->viewport()->installEventFilter(this);
    m_sideways->setAccessibleName(tr("Scroll the diff sideways"));
    m_sideways->setSingleStep(4 * m_delegate->characterWidth());
    stackInto(this, {m_rows, m_sideways}, m_rows);
    addActions();

    const auto toggle = [this](const QModelIndex& index) { m_model.toggle(index.row()); };
    connect(m_rows, &RowView::clicked, this, toggle);
    connect(m_rows, &RowView::entered, this, toggle);
    connect(m_rows, &RowView::visibleRowsChanged, this, &DiffView::fitScrollBar);
    connect(m_sideways, &QScrollBar::actionTriggered, this, [this] { m_revealed = -1; });
    connect(&m_model, &DiffModel::rowsAboutToBeRemoved, this, [this] { m_revealed = -1; });
    connect(&m_model, &DiffModel::modelAboutToBeReset, this, [this] { m_revealed = -1; });
    connect(m_sideways, &QScrollBar::valueChanged, this, [this](int value) {
        m_delegate->setScroll(value);
        m_rows->viewport()->update();
    });
}

void DiffView::addActions() {
    m_rows->setContextMenuPolicy(Qt::ActionsContextMenu);
    m_rows->addAction(tr("Copy"), this, [this] { QGuiApplication::clipboard()->setText(selectedText()); });
    m_rows->addAction(tr("Open in Editor"), this, [this] {
        const QModelIndex index = m_rows->currentIndex();
        if (!index.isValid())
            return;
        const DiffLine* line = m_model.lineAt(index);
        emit openRequested({m_model.fileOf(m_model.rowAt(index.row())).path, !line                 ? 1
                                                                             : line->oldNumber > 0 ? line->oldNumber
                                                                                                   : line->newNumber});
    });
}

void DiffView::setDocument(DiffDocumentPtr document) {
    if (document == m_document)
        return;
    m_document = document;
    m_model.setDocument(std::move(document));
    m_rows->scrollToTop();
    if (const auto line = m_model.markedLine())
        revealChange(*line - 1);
    m_sideways->setValue(0);
    m_revealed = m_model.nextChange(0, 1);
    fitScrollBar();
}

void DiffView::setSideBySide(bool sideBySide) {
    if (sideBySide == m_model.isSideBySide())
        return;
    const int top = m_rows->rowAt(0);
    const int file = top < 0 ? 0 : m_model.rowAt(top).file;
    m_model.setSideBySide(sideBySide);
    showFile(file);
    fitScrollBar();
}

void DiffView::showFile(int file) {
    m_rows->scrollTo(m_model.index(m_model.rowOfFile(file), 0), QAbstractItemView::PositionAtTop);
    m_revealed = m_model.nextChange(m_model.rowOfFile(file), 1);
    revealChangedCharacters();
}

void DiffView::showPlace(const Location& place) {
    if (!m_document)
        return;
    const auto& files = m_document->files;
    const auto file = std::find_if(files.begin(), files.end(), [&](const auto& f) { return f.path == place.file; });
    if (file == files.end())
        return;
    const int index = static_cast<int>(file - files.begin());
    const int end = m_model.rowOfFile(index + 1);
    int best = m_model.rowOfFile(index);
    for (int row = m_model.nextChange(best, 1); row >= 0 && row < end; row = m_model.nextChange(row, 1)) {
        best = row;
        const DiffLine* line = m_model.lineAt(m_model.index(row, 0));
        if (line && line->oldNumber >= place.line)
            break;
    }
    revealChange(best);
}

void DiffView::step(int direction) {
    if (const int row = m_model.nextChange(std::max(m_rows->currentIndex().row(), 0), direction); row >= 0) {
        m_rows->selectionModel()->setCurrentIndex(m_model.index(row, m_model.columnCount() - 1),
                                                  QItemSelectionModel::Clear);
        m_rows->setFocus();
        revealChange(row);
    }
}

void DiffView::revealChange(int row) {
    m_rows->scrollTo(m_model.index(row, 0), QAbstractItemView::PositionAtCenter);
    m_revealed = row;
    revealChangedCharacters();
}

/// The tag is at the end of its line, which a long image name pushes out of sight.
void DiffView::revealChangedCharacters() {
    if (m_revealed < 0 || m_revealed >= m_model.rowCount())
        return;
    const auto [begin, end] = m_delegate->changedSpan(m_model.index(m_revealed, m_model.columnCount() - 1));
    const int margin = 2 * m_delegate->characterWidth();
    m_sideways->setValue(std::min(end + margin - m_sideways->pageStep(), begin - 5 * margin));
}

QString DiffView::selectedText() const {
    QString text;
    for (const auto& range : m_rows->selectionModel()->selection()) {
        for (int row = range.top(); row <= range.bottom(); ++row) {
            if (const DiffLine* line = m_model.lineAt(m_model.index(row, range.right())))
                text += toQt(m_model.fileOf(m_model.rowAt(row)).text(*line));
        }
    }
    return text;
}

void DiffView::fitScrollBar() {
    const int room = m_rows->viewport()->width() / m_model.columnCount() - m_delegate->gutterWidth();
    constexpr int longestShown = 10'000;
    m_sideways->setRange(
        0, std::max(0, std::min(m_model.longestLine(), longestShown) * m_delegate->characterWidth() * 21 / 20 - room));
    m_sideways->setPageStep(std::max(room, 1));
    m_sideways->setVisible(m_sideways->maximum() > 0);
    revealChangedCharacters();
}

bool DiffView::eventFilter(QObject*, QEvent* event) {
    if (event->type() == QEvent::Wheel) {
        const auto* wheel = static_cast<QWheelEvent*>(event);
        if (std::abs(wheel->angleDelta().x()) > std::abs(wheel->angleDelta().y()))
            return QCoreApplication::sendEvent(m_sideways, event);
    } else if (event->type() == QEvent::KeyPress) {
        // The arrows change sides, and scroll once there is no further side to go to.
        const int key = static_cast<QKeyEvent*>(event)->key();
        const int column = m_rows->currentIndex().column();
        if (key == Qt::Key_Right && column == m_model.columnCount() - 1)
            m_sideways->triggerAction(QAbstractSlider::SliderSingleStepAdd);
        else if (key == Qt::Key_Left && column == 0)
            m_sideways->triggerAction(QAbstractSlider::SliderSingleStepSub);
    }
    return false;
}

} // namespace slipway::ui
