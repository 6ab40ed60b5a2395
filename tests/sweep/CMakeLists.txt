slipway_sources(sources ${CMAKE_CURRENT_SOURCE_DIR})
add_executable(sweep ${sources})
target_link_libraries(sweep PRIVATE slipway_release)
target_compile_options(sweep PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O0>)
set_target_properties(sweep PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
slipway_precompile(sweep core)

add_test(NAME sweep/edits COMMAND sweep edits ${PROJECT_SOURCE_DIR}/resources/demo)
add_test(NAME sweep/yaml COMMAND sweep yaml ${PROJECT_SOURCE_DIR}/tests/fuzz/seeds/yaml)
