cmake_minimum_required(VERSION 3.22)
project(isomarch VERSION 0.1.0 LANGUAGES C CXX) # C++ only to link the runtime that glslang needs

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_FLAGS_RELEASE "-O2 -g") # asserts stay on: none is in a hot loop
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Werror
                    -ffp-contract=off)

option(ISOMARCH_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(ISOMARCH_TESTS "Build the tests, which need cmocka" OFF)
if(ISOMARCH_SANITIZE)
    add_compile_options(-O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=address,undefined)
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

add_library(isomarch STATIC)
target_include_directories(isomarch PUBLIC include)
target_link_libraries(isomarch PUBLIC m Threads::Threads)
if(ISOMARCH_SANITIZE)
    target_sources(isomarch INTERFACE ${PROJECT_SOURCE_DIR}/tests/sanitizer/drivers.c)
endif()

file(GLOB_RECURSE library_folders CONFIGURE_DEPENDS src/CMakeLists.txt)
file(GLOB program_folders CONFIGURE_DEPENDS app/*/CMakeLists.txt)
foreach(folder ${library_folders} ${program_folders})
    cmake_path(GET folder PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()

if(ISOMARCH_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
