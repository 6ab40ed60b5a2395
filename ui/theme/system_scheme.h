#pragma once

#include <QObject>

namespace slipway::ui {

/// Whether the desktop asks for dark windows. Make it before the application's palette is replaced.
class SystemScheme : public QObject {
    Q_OBJECT

public:
    explicit SystemScheme(QObject* parent);
    bool isDark() const { return m_dark; }

signals:
    void changed();

private slots:
    void askPortal();

private:
    void setDark(bool dark);

    bool m_dark = false;
};

} // namespace slipway::ui
