# The headers alone: the loader is opened at run time, so a machine without one still renders on the CPU.
find_package(Vulkan REQUIRED)
isomarch_folder(Vulkan::Headers ${CMAKE_DL_LIBS})
