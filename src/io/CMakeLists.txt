pkg_check_modules(isal REQUIRED IMPORTED_TARGET libisal)
find_package(OpenEXR 3.1 REQUIRED CONFIG)
pkg_check_modules(readers REQUIRED IMPORTED_TARGET jansson libpng libjpeg)
isomarch_folder(PkgConfig::readers PkgConfig::isal OpenEXR::OpenEXRCore)
