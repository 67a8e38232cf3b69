pkg_check_modules(isal REQUIRED IMPORTED_TARGET libisal)
find_package(OpenEXR 3.1 REQUIRED CONFIG)
isomarch_folder(PkgConfig::isal OpenEXR::OpenEXRCore)
