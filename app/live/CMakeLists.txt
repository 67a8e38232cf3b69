# What the programs that follow a scene's edits have in common.

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(isomarch_live STATIC ${sources})
target_include_directories(isomarch_live PUBLIC ${PROJECT_SOURCE_DIR}/app)
target_link_libraries(isomarch_live PUBLIC isomarch)
