# The Python package. Beside its modules go the API's declarations, which cffi reads, and a link to the library.

set(ISOMARCH_PYTHON_FOLDER lib/python3/dist-packages CACHE STRING "Where under the prefix the Python package goes")
set(package ${CMAKE_CURRENT_BINARY_DIR}/isomarch)
set(installed ${ISOMARCH_PYTHON_FOLDER}/isomarch)
set(soname libisomarch.so.${PROJECT_VERSION_MAJOR})

file(MAKE_DIRECTORY ${package})
file(GLOB modules CONFIGURE_DEPENDS isomarch/*.py isomarch/py.typed)
foreach(module ${modules})
    configure_file(${module} ${package} COPYONLY)
endforeach()
file(CREATE_LINK ../../${soname} ${package}/library SYMBOLIC)

# cffi takes no directives, and already knows what the standard headers declare.
foreach(standard stdbool stddef stdint)
    file(CONFIGURE OUTPUT empty/${standard}.h CONTENT "")
endforeach()
file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/isomarch/*.h)
add_custom_command(OUTPUT ${package}/api.h DEPENDS ${headers}
                   COMMAND ${CMAKE_C_COMPILER} -E -P -I empty -I ${PROJECT_SOURCE_DIR}/include
                           -include isomarch/profile.h ${PROJECT_SOURCE_DIR}/include/isomarch/mesh.h -o ${package}/api.h)
add_custom_target(python ALL DEPENDS ${package}/api.h isomarch_shared)

file(RELATIVE_PATH to_library ${CMAKE_INSTALL_PREFIX}/${installed} ${CMAKE_INSTALL_FULL_LIBDIR}/${soname})
file(CREATE_LINK ${to_library} ${CMAKE_CURRENT_BINARY_DIR}/library SYMBOLIC)
install(FILES ${modules} ${package}/api.h ${CMAKE_CURRENT_BINARY_DIR}/library DESTINATION ${installed})
