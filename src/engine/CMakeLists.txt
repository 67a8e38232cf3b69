find_package(Vulkan REQUIRED)
isomarch_folder(Vulkan::Headers)
