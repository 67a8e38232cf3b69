# What `cmake --install` and `cpack` deliver. Nothing in it names the prefix, so it can be moved.

install(TARGETS isomarch_cli)
install(TARGETS isomarch_shared EXPORT isomarch INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/isomarch TYPE INCLUDE)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(isomarch-config-version.cmake COMPATIBILITY SameMajorVersion)
set(cmake_folder ${CMAKE_INSTALL_LIBDIR}/cmake/isomarch)
install(EXPORT isomarch FILE isomarch-config.cmake NAMESPACE isomarch:: DESTINATION ${cmake_folder})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/isomarch-config-version.cmake DESTINATION ${cmake_folder})

file(RELATIVE_PATH library_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_PREFIX})
configure_file(isomarch.pc.in isomarch.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/isomarch.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

add_custom_command(OUTPUT isomarch.1 COMMAND isomarch_cli --manual > isomarch.1 DEPENDS isomarch_cli)
add_custom_target(manual ALL DEPENDS isomarch.1)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/isomarch.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

set(data ${CMAKE_INSTALL_DATADIR})
install(FILES completion.bash DESTINATION ${data}/bash-completion/completions RENAME isomarch)
install(FILES completion.zsh DESTINATION ${data}/zsh/vendor-completions RENAME _isomarch)
install(FILES completion.fish DESTINATION ${data}/fish/vendor_completions.d RENAME isomarch.fish)

install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/examples TYPE DOC)
install(FILES ${PROJECT_SOURCE_DIR}/README.md TYPE DOC)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC RENAME copyright)
# These are compiled in, so their notices go along where Debian has them.
foreach(package glslang-dev spirv-tools libcglm-dev libstb-dev fonts-dejavu-core libjs-codemirror)
    install(FILES /usr/share/doc/${package}/copyright DESTINATION ${CMAKE_INSTALL_DOCDIR}/notices
            RENAME ${package} OPTIONAL)
endforeach()

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_PACKAGE_CONTACT "The isomarch authors")
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_PACKAGE_DESCRIPTION "It compiles a signed distance function, and gives pictures, video and meshes on the
CPU or a GPU. This package has the program, the C library and the Python module.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
# Each serves one feature, and is loaded or run only when that is used.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libvulkan1, libsdl2-2.0-0, libopenxr-loader1, ffmpeg, python3-numpy, python3-cffi")
include(CPack)
