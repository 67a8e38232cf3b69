pkg_check_modules(GLSLANG REQUIRED IMPORTED_TARGET spirv glslang SPIRV-Tools)
isomarch_folder(glslang-default-resource-limits PkgConfig::GLSLANG stdc++)

# The built-in includes are embedded as rows of a table: each file's name, and its text.
file(GLOB library_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/library/*.glsl
     ${PROJECT_SOURCE_DIR}/shaders/fragmentarium/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${library_files})
foreach(file ${library_files})
    file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR}/shaders ${file})
    string(REPLACE library/ isomarch/ name ${name})
    file(READ ${file} bytes HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes ${bytes})
    string(APPEND rows "{\"${name}\", (const char[]){${bytes}0}},\n")
endforeach()
file(CONFIGURE OUTPUT library.inc CONTENT "${rows}")
target_include_directories(isomarch_front PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
