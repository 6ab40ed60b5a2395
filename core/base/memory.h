#pragma once

namespace slipway {

/// For a program that reads once and ends: fewer page faults, for some megabytes more. It needs mimalloc.
void preferLargePages();

} // namespace slipway
