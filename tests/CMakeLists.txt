# Each *_test.c is a cmocka program, each *_test.py a unittest module and each *_test.js a node:test script,
# named in ctest by its path: tests/io/npy_test.c is the test io/npy, and the target io_npy_test.

pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)
# Debian's NumPy and Pillow belong to the system's interpreter, which need not be the first on the PATH.
find_program(ISOMARCH_PYTHON python3 HINTS /usr/bin REQUIRED DOC "A Python that has NumPy and Pillow")

add_library(test_settings INTERFACE)
target_include_directories(test_settings INTERFACE ${PROJECT_SOURCE_DIR}/src ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(test_settings INTERFACE TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(test_settings INTERFACE isomarch PkgConfig::cmocka)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_link_libraries(test_support PUBLIC test_settings)

set(test_environment
    ISOMARCH=${PROJECT_BINARY_DIR}/isomarch
    PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}:${PROJECT_SOURCE_DIR}/bench:${PROJECT_SOURCE_DIR}/scripts
    PYTHONDONTWRITEBYTECODE=1
    ISOMARCH_SANITIZED=$<OR:$<BOOL:${ISOMARCH_SANITIZE}>,$<BOOL:${ISOMARCH_SANITIZE_THREADS}>>
    # A sanitizer's usual status is 1, which a test of a failure would take for success.
    ASAN_OPTIONS=exitcode=99:allocator_may_return_null=1
    TSAN_OPTIONS=exitcode=99
    UBSAN_OPTIONS=exitcode=99:print_stacktrace=1)

# Runs the command with an empty cache of its own.
function(isomarch_test source)
    string(REGEX REPLACE "_test\\.[a-z]+$" "" name ${source})
    add_test(NAME ${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/support/with-empty-cache ${ARGN})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "${test_environment}" TIMEOUT 600
                                            SKIP_REGULAR_EXPRESSION "SKIPPED: ")
endfunction()

file(GLOB_RECURSE programs RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *_test.c)
if(NOT ISOMARCH_WINDOW)
    list(FILTER programs EXCLUDE REGEX ^view/)
endif()
if(NOT ISOMARCH_XR)
    list(FILTER programs EXCLUDE REGEX ^xr/)
endif()
foreach(source ${programs})
    string(REGEX REPLACE "\\.c$" "" target ${source})
    string(REPLACE / _ target ${target})
    add_executable(${target} ${source})
    target_link_libraries(${target} PRIVATE test_support isomarch_live $<TARGET_NAME_IF_EXISTS:isomarch_view>
                                            $<TARGET_NAME_IF_EXISTS:isomarch_xr>)
    set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    isomarch_test(${source} $<TARGET_FILE:${target}>)
endforeach()
target_link_libraries(io_image_test PRIVATE png tinyexr) # readers that share no code with our writers

set(option_parsers arguments.c curve.c keyframes.c options.c stage.c status.c suggestion.c values.c)
list(TRANSFORM option_parsers PREPEND ${PROJECT_SOURCE_DIR}/app/cli/)
target_sources(fuzz_parsers_test PRIVATE ${option_parsers})

add_custom_command(OUTPUT de_DE/LC_NUMERIC COMMAND localedef -i de_DE -f ISO-8859-1 ./de_DE)
target_sources(engine_locale_test PRIVATE de_DE/LC_NUMERIC)
target_compile_definitions(engine_locale_test PRIVATE LOCALE_FOLDER="${CMAKE_CURRENT_BINARY_DIR}")

add_executable(fuzz_evaluate fuzz/evaluate.c)
target_link_libraries(fuzz_evaluate PRIVATE test_support)
set_target_properties(fuzz_evaluate PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

file(GLOB_RECURSE modules RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *_test.py)
if(NOT ISOMARCH_WINDOW)
    list(FILTER modules EXCLUDE REGEX ^view/)
endif()
if(ISOMARCH_SANITIZE OR ISOMARCH_SANITIZE_THREADS)
    list(FILTER modules EXCLUDE REGEX "^(packaging|python)/") # other programs cannot load a sanitized library
endif()
if(NOT ISOMARCH_SERVER)
    list(FILTER modules EXCLUDE REGEX ^serve/)
endif()
if(ISOMARCH_XR)
    add_library(mishaps MODULE xr/mishaps.c)
    target_include_directories(mishaps SYSTEM PRIVATE ${ISOMARCH_OPENXR})
    list(APPEND test_environment ISOMARCH_MISHAPS=$<TARGET_FILE:mishaps>)
else()
    list(FILTER modules EXCLUDE REGEX ^xr/)
endif()
foreach(source ${modules})
    string(REGEX REPLACE "\\.py$" "" module ${source})
    string(REPLACE / . module ${module})
    isomarch_test(${source} ${ISOMARCH_PYTHON} -m unittest ${module})
endforeach()

# These drive Chromium, with the libraries that `npm ci` installs.
find_program(ISOMARCH_NODE node REQUIRED)
file(GLOB_RECURSE scripts RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *_test.js)
if(NOT ISOMARCH_SERVER)
    list(FILTER scripts EXCLUDE REGEX ^serve/)
endif()
foreach(source ${scripts})
    isomarch_test(${source} ${ISOMARCH_NODE} ${CMAKE_CURRENT_SOURCE_DIR}/${source})
endforeach()

# The install test builds these as a user would. This gives the linter their flags.
file(GLOB examples ${PROJECT_SOURCE_DIR}/examples/c/*.c)
add_library(examples OBJECT EXCLUDE_FROM_ALL ${examples})
target_link_libraries(examples PRIVATE isomarch)

# The longest test starts first, so that no core waits for it at the end.
if(ISOMARCH_WINDOW)
    set_tests_properties(view/window PROPERTIES COST 1000)
endif()
