# These stop, starve and race the real slipctl.
foreach(kind Interrupted Racing)
    string(TOLOWER ${kind} name)
    add_test(NAME faults/${name} COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/faults_test.py ${kind})
    set_tests_properties(faults/${name} PROPERTIES LABELS faults TIMEOUT 400 PROCESSORS 2
        ENVIRONMENT SLIPCTL=${PROJECT_BINARY_DIR}/bin/slipctl)
endforeach()
