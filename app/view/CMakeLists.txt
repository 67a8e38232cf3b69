# The window. SDL2 is loaded at run time and the rest is compiled in, so it adds no library to the program.

pkg_check_modules(sdl2 QUIET sdl2>=2.0.18)
if(sdl2_FOUND)
    set(window_default ON)
else()
    set(window_default OFF)
endif()
option(ISOMARCH_WINDOW "Build `isomarch view`, which needs SDL2, cglm, stb and the DejaVu fonts" ${window_default})
if(NOT ISOMARCH_WINDOW)
    return()
endif()

pkg_check_modules(sdl2 REQUIRED sdl2>=2.0.18)
find_path(ISOMARCH_CGLM cglm/struct.h REQUIRED)
find_path(ISOMARCH_STB stb_truetype.h PATH_SUFFIXES stb REQUIRED)

# stb's code is generated as a file of its own, so that our warnings and linters leave it alone.
set(truetype ${CMAKE_CURRENT_BINARY_DIR}/truetype.c)
file(CONFIGURE OUTPUT ${truetype} CONTENT "#define STB_TRUETYPE_IMPLEMENTATION\n#include <stb_truetype.h>\n")

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(isomarch_view STATIC ${sources} ${truetype})
target_include_directories(isomarch_view SYSTEM PRIVATE ${sdl2_INCLUDE_DIRS} ${ISOMARCH_CGLM} ${ISOMARCH_STB})
target_compile_definitions(isomarch_view INTERFACE ISOMARCH_WINDOW)
target_link_libraries(isomarch_view PUBLIC isomarch_live PRIVATE ${CMAKE_DL_LIBS})
target_link_libraries(isomarch_cli PRIVATE isomarch_view)

function(embed_font role file)
    find_file(ISOMARCH_FONT_${role} ${file} REQUIRED
              PATHS /usr/share/fonts /usr/local/share/fonts
              PATH_SUFFIXES truetype/dejavu dejavu dejavu-sans-fonts dejavu-sans-mono-fonts truetype TTF)
    set_property(SOURCE atlas.c APPEND PROPERTY COMPILE_DEFINITIONS VIEW_FONT_${role}="${ISOMARCH_FONT_${role}}")
endfunction()

embed_font(TEXT DejaVuSans.ttf)
embed_font(BOLD DejaVuSans-Bold.ttf)
embed_font(CODE DejaVuSansMono.ttf)
