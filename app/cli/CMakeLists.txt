pkg_check_modules(jansson REQUIRED IMPORTED_TARGET jansson)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(isomarch_cli ${sources})
target_include_directories(isomarch_cli PRIVATE ${PROJECT_SOURCE_DIR}/app)
target_link_libraries(isomarch_cli PRIVATE isomarch isomarch_live PkgConfig::jansson)
set_target_properties(isomarch_cli PROPERTIES OUTPUT_NAME isomarch)
