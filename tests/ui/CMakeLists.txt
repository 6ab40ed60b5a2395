slipway_sources(sources ${CMAKE_CURRENT_SOURCE_DIR}/driver)
add_library(window_driver STATIC ${sources})
target_include_directories(window_driver PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(window_driver PUBLIC slipway_ui slipway_test_support)
slipway_precompile(window_driver widgets)

slipway_tests(ui ${CMAKE_CURRENT_SOURCE_DIR}/suite LABEL ui KIND widgets LIBRARIES window_driver)

foreach(program screenshots window_bench)
    add_executable(${program} ${program}.cpp)
    set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
    target_link_libraries(${program} PRIVATE window_driver)
    slipway_precompile(${program} widgets)
endforeach()
# Not the benchmark or its driver: the linker would give their slow copies of std::string to the whole program.
target_compile_options(screenshots PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O0>)
