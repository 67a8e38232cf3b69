# The studio's server. Its pages, CodeMirror and the examples are compiled in.

pkg_check_modules(microhttpd QUIET libmicrohttpd>=0.9.75)
find_path(ISOMARCH_CODEMIRROR codemirror/lib/codemirror.js PATHS /usr/share/javascript /usr/lib/node_modules
          DOC "The folder that holds CodeMirror 5's own")
if(microhttpd_FOUND AND ISOMARCH_CODEMIRROR)
    set(server_default ON)
else()
    set(server_default OFF)
endif()
option(ISOMARCH_SERVER "Build `isomarch serve`, which needs libmicrohttpd and CodeMirror 5" ${server_default})
if(NOT ISOMARCH_SERVER)
    return()
endif()

pkg_check_modules(server_libraries REQUIRED IMPORTED_TARGET libmicrohttpd>=0.9.75 jansson)
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(isomarch_serve STATIC ${sources})
target_compile_definitions(isomarch_serve INTERFACE ISOMARCH_SERVER)
target_link_libraries(isomarch_serve PUBLIC isomarch_live PRIVATE PkgConfig::server_libraries)
target_link_libraries(isomarch_cli PRIVATE isomarch_serve)

set(web ${PROJECT_SOURCE_DIR}/web)
file(GLOB pages RELATIVE ${web} CONFIGURE_DEPENDS ${web}/player/* ${web}/studio/*)
file(GLOB examples RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/*.glsl)
set(editor lib/codemirror.js lib/codemirror.css mode/clike/clike.js addon/comment/comment.js
    addon/edit/matchbrackets.js addon/dialog/dialog.js addon/dialog/dialog.css addon/search/search.js
    addon/search/searchcursor.js)
list(TRANSFORM editor PREPEND codemirror/)
isomarch_embed(isomarch_serve ${web} "${pages}" ${PROJECT_SOURCE_DIR} "${examples}"
               ${ISOMARCH_CODEMIRROR} "${editor}")
