pkg_check_modules(GLSLANG REQUIRED IMPORTED_TARGET spirv glslang SPIRV-Tools)
isomarch_folder(glslang-default-resource-limits PkgConfig::GLSLANG stdc++)
