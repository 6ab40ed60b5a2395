# Apart from the stages, so that only the programs link QtKeychain and D-Bus.
add_library(slipway_keychain STATIC keychain.cpp keychain.h)
target_link_libraries(slipway_keychain PUBLIC slipway_registry PRIVATE qt6keychain)
