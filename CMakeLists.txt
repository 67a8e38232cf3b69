cmake_minimum_required(VERSION 4.4)
file(STRINGS include/isomarch/isomarch.h version REGEX "define ISOMARCH_VERSION")
string(REGEX MATCH "[0-9.]+" version ${version})
project(isomarch VERSION ${version} DESCRIPTION "A ray marching engine for distance functions written in GLSL"
        LANGUAGES C CXX) # C++ only to link the runtime that glslang needs

set(oldest_GNU 16)
set(oldest_Clang 22)
if(CMAKE_C_COMPILER_VERSION VERSION_LESS "${oldest_${CMAKE_C_COMPILER_ID}}")
    message(FATAL_ERROR "isomarch needs GCC ${oldest_GNU} or Clang ${oldest_Clang}, or later, and "
                        "${CMAKE_C_COMPILER} is ${CMAKE_C_COMPILER_VERSION}")
endif()

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 23)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_FLAGS_RELEASE "-O2 -g") # asserts stay on: none is in a hot loop
set(CMAKE_COMPILE_WARNING_AS_ERROR ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wmissing-prototypes -ffp-contract=off -fno-semantic-interposition)

option(ISOMARCH_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(ISOMARCH_SANITIZE_THREADS "Build with ThreadSanitizer" OFF)
option(ISOMARCH_TESTS "Build the tests, which need cmocka" OFF)
if(ISOMARCH_SANITIZE)
    add_compile_options(-O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=address,undefined)
elseif(ISOMARCH_SANITIZE_THREADS)
    add_compile_options(-O1 -g1 -fsanitize=thread)
    add_link_options(-fsanitize=thread)
endif()

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

# Adds the C files of the calling folder to the library, and links what that folder alone may use.
function(isomarch_folder)
    file(GLOB sources CONFIGURE_DEPENDS *.c)
    file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR}/src ${CMAKE_CURRENT_SOURCE_DIR})
    string(REPLACE / _ name isomarch_${name})
    add_library(${name} OBJECT ${sources})
    target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
    target_link_libraries(${name} PRIVATE ${ARGN})
    target_link_libraries(isomarch PRIVATE ${name})
    target_link_libraries(isomarch_shared PRIVATE ${name})
endfunction()

# Declares files that a custom command of the calling folder makes, and that the target's sources include.
# The target `generated` makes all such files and compiles nothing, which is what linting needs.
add_custom_target(generated)
function(isomarch_generated target)
    string(MAKE_C_IDENTIFIER "${target}_${ARGV1}" name)
    add_custom_target(${name} DEPENDS ${ARGN})
    add_dependencies(${target} ${name})
    add_dependencies(generated ${name})
endfunction()

# Compiles text files into the target, whose source gets a table EMBEDDED of names and texts by including
# "embedded.inc". The arguments are pairs: a folder, and a list of files that are named from it.
function(isomarch_embed target)
    math(EXPR last "${ARGC} - 2")
    foreach(index RANGE 1 ${last} 2)
        math(EXPR next "${index} + 1")
        foreach(name ${ARGV${next}})
            string(APPEND rows "{\"${name}\", (const char *)(const unsigned char[]){\n"
                               "#embed \"${ARGV${index}}/${name}\" suffix(,)\n0}},\n")
        endforeach()
    endforeach()
    file(CONFIGURE OUTPUT embedded.inc CONTENT "static const struct { const char *name, *text; } EMBEDDED[] = {
@rows@};\n" @ONLY)
    target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()

# The program and the tests link the archive. Users get the shared library, which exports only the API.
add_library(isomarch_shared SHARED)
set_target_properties(isomarch_shared PROPERTIES OUTPUT_NAME isomarch EXPORT_NAME isomarch
                      VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
target_link_options(isomarch_shared PRIVATE LINKER:--version-script=${PROJECT_SOURCE_DIR}/packaging/exports.map)
target_link_libraries(isomarch_shared PRIVATE m Threads::Threads)

add_library(isomarch STATIC)
target_include_directories(isomarch PUBLIC include)
target_link_libraries(isomarch PUBLIC m Threads::Threads)
if(ISOMARCH_SANITIZE OR ISOMARCH_SANITIZE_THREADS)
    target_sources(isomarch INTERFACE ${PROJECT_SOURCE_DIR}/tests/sanitizer/drivers.c)
endif()

file(GLOB_RECURSE library_folders CONFIGURE_DEPENDS src/CMakeLists.txt)
file(GLOB program_folders CONFIGURE_DEPENDS app/*/CMakeLists.txt)
foreach(folder ${library_folders} ${program_folders})
    cmake_path(GET folder PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()

include(GNUInstallDirs)
add_subdirectory(python)
add_subdirectory(packaging)

if(ISOMARCH_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
