#include "theme/theme.h"

#include <QFile>
#include <QIconEngine>
#include <QPainter>
#include <QPixmapCache>
#include <QSvgRenderer>

namespace slipway::ui {
namespace {

class TonedIcon : public QIconEngine {
public:
    TonedIcon(QString name, Tone tone) : m_name(std::move(name)), m_tone(tone) {}

    QIconEngine* clone() const override { return new TonedIcon(m_name, m_tone); }

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State state) override {
        painter->drawPixmap(rect, pixmap(rect.size() * painter->device()->devicePixelRatioF(), mode, state));
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State) override {
        const QString color = theme::color(mode == QIcon::Disabled ? Tone::Border : m_tone).name();
        const QString key = m_name + color + QString::number(size.width()) + 'x' + QString::number(size.height());
        QPixmap pixmap;
        if (size.isEmpty() || QPixmapCache::find(key, &pixmap))
            return pixmap;
        pixmap = QPixmap(size);
        pixmap.fill(Qt::transparent);
        if (QFile file(":/icons/" + m_name + ".svg"); file.open(QIODevice::ReadOnly)) {
            QPainter painter(&pixmap);
            QSvgRenderer(file.readAll().replace("currentColor", color.toLatin1())).render(&painter);
        }
        QPixmapCache::insert(key, pixmap);
        return pixmap;
    }

private:
    QString m_name;
    Tone m_tone;
};

} // namespace

QIcon theme::icon(const QString& name, Tone tone) {
    return QIcon(new TonedIcon(name, tone));
}

} // namespace slipway::ui
