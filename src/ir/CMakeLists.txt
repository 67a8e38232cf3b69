isomarch_folder()
target_compile_options(isomarch_ir PRIVATE -fno-math-errno -fno-trapping-math) # so that batch.c is vectorised
