find_package(PNG REQUIRED)
find_package(OpenEXR 3.1 REQUIRED CONFIG)
isomarch_folder(PNG::PNG OpenEXR::OpenEXRCore)
