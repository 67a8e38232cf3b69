pkg_check_modules(GLSLANG REQUIRED IMPORTED_TARGET spirv glslang SPIRV-Tools)
isomarch_folder(glslang-default-resource-limits PkgConfig::GLSLANG stdc++)

set(shaders ${PROJECT_SOURCE_DIR}/shaders)
file(GLOB includes RELATIVE ${shaders} CONFIGURE_DEPENDS ${shaders}/isomarch/*.glsl ${shaders}/fragmentarium/*)
isomarch_embed(isomarch_front ${shaders} "${includes}")
