#include "widgets/splitter.h"

namespace slipway::ui {

QSplitter* makeSplitter(Preferences& preferences, const QString& name, Qt::Orientation orientation, QWidget* first,
                        QWidget* second, int firstShare) {
    auto* splitter = new QSplitter(orientation);
    splitter->setHandleWidth(1);
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(first);
    splitter->addWidget(second);
    const QString key = "splitter/" + name;
    splitter->setObjectName(key);
    const int remembered = preferences.layout(key).toInt();
    const int share = remembered > 0 && remembered < 100 ? remembered : firstShare;
    // Sizes far above any minimum act as weights.
    splitter->setSizes({share * 100, (100 - share) * 100});
    QObject::connect(splitter, &QSplitter::splitterMoved, &preferences, [&preferences, splitter, key] {
        const QList<int> sizes = splitter->sizes();
        preferences.setLayout(key, QByteArray::number(100 * sizes[0] / std::max(sizes[0] + sizes[1], 1)));
    });
    return splitter;
}

} // namespace slipway::ui
