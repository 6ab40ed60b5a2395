set(SLIPWAY_COMMON_HEADERS <algorithm> <filesystem> <functional> <map> <memory> <mutex> <optional> <set> <span> <string>
    <unordered_map> <vector> <tl/expected.hpp> <QtCore/QtCore>)

# One precompiled header serves every target of a kind: core or widgets.
function(slipway_precompile target kind)
    if(NOT SLIPWAY_PRECOMPILE)
        return()
    endif()
    if(NOT TARGET precompiled_${kind})
        file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/precompiled.cpp CONTENT "")
        add_library(precompiled_${kind} OBJECT ${PROJECT_BINARY_DIR}/precompiled.cpp)
        target_link_libraries(precompiled_${kind} PRIVATE Qt6::Core Threads::Threads tl::expected)
        target_precompile_headers(precompiled_${kind} PRIVATE ${SLIPWAY_COMMON_HEADERS})
        if(kind STREQUAL widgets)
            target_link_libraries(precompiled_${kind} PRIVATE Qt6::Widgets)
            target_precompile_headers(precompiled_${kind} PRIVATE <QtWidgets/QtWidgets>)
        endif()
    endif()
    target_precompile_headers(${target} REUSE_FROM precompiled_${kind})
    target_compile_options(${target} PRIVATE -fPIC)
endfunction()

# Every source below a folder.
function(slipway_sources result folder)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.h)
    set(${result} ${sources} PARENT_SCOPE)
endfunction()
