#include "theme/system_scheme.h"

#include <QGuiApplication>
#include <QPalette>
#include <QStyleHints>

#ifdef SLIPWAY_DESKTOP_PORTAL
#include <QDBusConnection>
#include <QDBusPendingCallWatcher>
#include <QDBusPendingReply>
#endif

namespace slipway::ui {

#ifdef SLIPWAY_DESKTOP_PORTAL
namespace {
const char* const portalService = "org.freedesktop.portal.Desktop";
const char* const portalPath = "/org/freedesktop/portal/desktop";
const char* const portalInterface = "org.freedesktop.portal.Settings";
} // namespace
#endif

SystemScheme::SystemScheme(QObject* parent) : QObject(parent) {
    const QPalette palette = QGuiApplication::palette();
    m_dark = palette.window().color().lightness() < palette.windowText().color().lightness();
#if QT_VERSION >= QT_VERSION_CHECK(6, 5, 0)
    connect(QGuiApplication::styleHints(), &QStyleHints::colorSchemeChanged, this,
            [this](Qt::ColorScheme scheme) { setDark(scheme == Qt::ColorScheme::Dark); });
#endif
#ifdef SLIPWAY_DESKTOP_PORTAL
    // Before 6.5, Qt does not tell. Without an address, asking would start a bus.
    if (qEnvironmentVariableIsSet("DBUS_SESSION_BUS_ADDRESS")) {
        QDBusConnection::sessionBus().connect(portalService, portalPath, portalInterface, "SettingChanged", this,
                                              SLOT(askPortal()));
        askPortal();
    }
#endif
}

void SystemScheme::askPortal() {
#ifdef SLIPWAY_DESKTOP_PORTAL
    auto question = QDBusMessage::createMethodCall(portalService, portalPath, portalInterface, "Read");
    question << QString("org.freedesktop.appearance") << QString("color-scheme");
    auto* call = new QDBusPendingCallWatcher(QDBusConnection::sessionBus().asyncCall(question), this);
    connect(call, &QDBusPendingCallWatcher::finished, this, [this, call] {
        call->deleteLater();
        const QDBusPendingReply<QDBusVariant> reply = *call;
        if (reply.isError())
            return;
        QVariant value = reply.value().variant();
        if (value.metaType() == QMetaType::fromType<QDBusVariant>())
            value = value.value<QDBusVariant>().variant();
        constexpr uint prefersDark = 1;
        setDark(value.toUInt() == prefersDark);
    });
#endif
}

void SystemScheme::setDark(bool dark) {
    if (std::exchange(m_dark, dark) != dark)
        emit changed();
}

} // namespace slipway::ui
