#include "manifest/sources.h"

#include "manifest/plain/plain_source.h"

namespace slipway {

void readSources(Reading& reading) {
    plain::readEnvironments(reading);
}

} // namespace slipway
