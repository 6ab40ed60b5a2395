#include "cli/output/table.h"

#include "base/text.h"

#include <algorithm>

namespace slipway::cli {
namespace {

std::size_t characterCount(const std::string& text) {
    return std::count_if(text.begin(), text.end(), [](char byte) { return !isContinuationByte(byte); });
}

} // namespace

Table::Table(Row headings, bool showHeadings) : m_widths(headings.size()), m_headingRows(showHeadings ? 1 : 0) {
    if (showHeadings)
        add(std::move(headings));
}

void Table::add(Row row) {
    row.resize(m_widths.size());
    for (std::size_t column = 0; column < row.size(); ++column) {
        row[column] = printable(row[column]);
        m_widths[column] = std::max(m_widths[column], characterCount(row[column]));
    }
    m_rows.push_back(std::move(row));
}

void Table::print(Stream stream) const {
    constexpr std::size_t gap = 2;
    std::string line;
    for (const auto& row : m_rows) {
        line.clear();
        for (std::size_t column = 0; column < row.size(); ++column)
            line.append(row[column]).append(m_widths[column] - characterCount(row[column]) + gap, ' ');
        line.erase(line.find_last_not_of(' ') + 1);
        line += '\n';
        cli::print(line, stream);
    }
}

} // namespace slipway::cli
