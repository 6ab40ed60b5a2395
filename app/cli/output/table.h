#pragma once

#include "cli/output/terminal.h"

#include <vector>

namespace slipway::cli {

/// Columns two spaces apart, as fluxctl prints them.
class Table {
public:
    using Row = std::vector<std::string>;

    /// Cells beyond the headings are dropped.
    explicit Table(Row headings, bool showHeadings = true);

    void add(Row row);
    bool empty() const { return m_rows.size() == m_headingRows; }
    void print(Stream stream = Stream::Out) const;

private:
    std::vector<Row> m_rows;
    std::vector<std::size_t> m_widths;
    std::size_t m_headingRows;
};

} // namespace slipway::cli
