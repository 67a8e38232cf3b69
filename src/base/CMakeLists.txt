pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)
isomarch_folder(PkgConfig::XXHASH)
