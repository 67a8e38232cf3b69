# The headset. The OpenXR loader is opened at run time, so it adds no library to the program.

find_path(ISOMARCH_OPENXR openxr/openxr_platform.h)
if(ISOMARCH_OPENXR)
    set(xr_default ON)
else()
    set(xr_default OFF)
endif()
option(ISOMARCH_XR "Build `isomarch vr`, which needs the headers of OpenXR and cglm" ${xr_default})
if(NOT ISOMARCH_XR)
    return()
endif()

find_path(ISOMARCH_OPENXR openxr/openxr_platform.h REQUIRED)
find_path(ISOMARCH_CGLM cglm/struct.h REQUIRED)
find_package(Vulkan REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(isomarch_xr STATIC ${sources})
target_include_directories(isomarch_xr SYSTEM PUBLIC ${ISOMARCH_OPENXR} ${ISOMARCH_CGLM})
target_compile_definitions(isomarch_xr INTERFACE ISOMARCH_XR)
target_link_libraries(isomarch_xr PUBLIC isomarch_live Vulkan::Headers PRIVATE ${CMAKE_DL_LIBS})
target_link_libraries(isomarch_cli PRIVATE isomarch_xr)
