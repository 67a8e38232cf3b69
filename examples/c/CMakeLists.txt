# Builds the C examples against an installed isomarch.

cmake_minimum_required(VERSION 4.4)
project(isomarch_examples LANGUAGES C)
find_package(isomarch REQUIRED)

foreach(example render bounce)
    add_executable(${example} ${example}.c)
    target_link_libraries(${example} PRIVATE isomarch::isomarch)
endforeach()
