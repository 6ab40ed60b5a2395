#include "models/list_model.h"

namespace slipway::ui {

QString ListRow::text(QChar separator) const {
    QStringList parts{title, badge, aside, detail};
    parts.removeAll(QString());
    return parts.join(separator);
}

void ListModel::setRows(std::size_t count, std::function<ListRow(int)> rowAt) {
    if (static_cast<int>(count) == m_count) {
        m_rowAt = std::move(rowAt);
        if (m_count > 0)
            emit dataChanged(index(0), index(m_count - 1));
        return;
    }
    beginResetModel();
    m_count = static_cast<int>(count);
    m_rowAt = std::move(rowAt);
    endResetModel();
}

void ListModel::setRows(std::vector<ListRow> rows) {
    const std::size_t count = rows.size();
    setRows(count, [rows = std::move(rows)](int row) { return rows[row]; });
}

void ListModel::grow(std::size_t count) {
    if (count == 0)
        return;
    beginInsertRows({}, m_count, m_count + static_cast<int>(count) - 1);
    m_count += static_cast<int>(count);
    endInsertRows();
}

QVariant ListModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid())
        return {};
    switch (role) {
    case Qt::DisplayRole:
        return rowAt(index.row()).title;
    case Qt::AccessibleTextRole:
        return rowAt(index.row()).text(' ');
    case Qt::ToolTipRole:
        return Wording::tooltip(rowAt(index.row()).text('\n'));
    case Qt::CheckStateRole:
        if (const auto tick = rowAt(index.row()).tick)
            return static_cast<int>(*tick);
        return {};
    default:
        return {};
    }
}

Qt::ItemFlags ListModel::flags(const QModelIndex& index) const {
    const auto flags = QAbstractListModel::flags(index);
    return index.isValid() && rowAt(index.row()).tick ? flags | Qt::ItemIsUserCheckable : flags;
}

bool ListModel::setData(const QModelIndex& index, const QVariant& value, int role) {
    if (role != Qt::CheckStateRole || !(flags(index) & Qt::ItemIsUserCheckable))
        return false;
    emit tickRequested(index.row(), value.toInt() == Qt::Checked);
    return true;
}

} // namespace slipway::ui
