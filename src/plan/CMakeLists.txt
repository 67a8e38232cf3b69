isomarch_folder()

# The built-in GLSL is compiled now, and embedded as a list of SPIR-V words.
find_program(GLSLANG_VALIDATOR glslangValidator REQUIRED)
file(GLOB_RECURSE shader_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/*.glsl)
foreach(shader renderer maths shadertoy)
    add_custom_command(
        OUTPUT ${shader}.spirv.inc
        COMMAND ${GLSLANG_VALIDATOR} --quiet -G -S frag --keep-uncalled --auto-map-locations -x
                -o ${shader}.spirv.inc ${PROJECT_SOURCE_DIR}/shaders/${shader}.glsl
        DEPENDS ${shader_files})
    isomarch_generated(isomarch_plan ${shader}.spirv.inc)
endforeach()
target_include_directories(isomarch_plan PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
