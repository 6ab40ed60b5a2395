add_executable(slipway WIN32 MACOSX_BUNDLE main.cpp)
target_link_libraries(slipway PRIVATE slipway_ui)
slipway_precompile(slipway widgets)
