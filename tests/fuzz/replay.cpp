#include "workspace/snapshot.h"

#include <cstdint>
#include <iostream>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

int main(int argc, char** argv) {
    const auto seeds = slipway::Snapshot::ofFolder(argc == 2 ? argv[1] : "");
    if (!seeds || (*seeds)->files().empty()) {
        std::cerr << "usage: SLIPWAY_FUZZ_TARGET=NAME fuzzer FOLDER-OF-INPUTS\n";
        return 2;
    }
    for (const auto& file : (*seeds)->files()) {
        std::cout << file.path << std::endl;
        const std::string bytes = (*seeds)->read(file).value();
        LLVMFuzzerTestOneInput(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
    }
    return 0;
}
