file(GLOB suites CONFIGURE_DEPENDS *_test.py)
foreach(suite ${suites})
    get_filename_component(name ${suite} NAME_WE)
    add_test(NAME cli/${name} COMMAND Python3::Interpreter -B ${suite})
    set_tests_properties(cli/${name} PROPERTIES LABELS cli TIMEOUT 400 SKIP_RETURN_CODE 77
        ENVIRONMENT "SLIPCTL=${PROJECT_BINARY_DIR}/bin/slipctl;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/tools")
endforeach()
