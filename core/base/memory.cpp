#include "base/memory.h"

#ifdef SLIPWAY_MIMALLOC
#include <mimalloc.h>
#endif

namespace slipway {

void preferLargePages() {
#ifdef SLIPWAY_MIMALLOC
    mi_option_enable(mi_option_large_os_pages);
#endif
}

} // namespace slipway
