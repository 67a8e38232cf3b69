pkg_check_modules(export_libraries REQUIRED IMPORTED_TARGET jansson zlib)
isomarch_folder(PkgConfig::export_libraries)

file(GLOB player RELATIVE ${PROJECT_SOURCE_DIR}/web CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/web/player/*)
isomarch_embed(isomarch_export
               ${PROJECT_SOURCE_DIR}/web "${player};page/loader.js;page/page.html;page/page.js"
               ${PROJECT_SOURCE_DIR}/shaders/export "standalone.glsl")
