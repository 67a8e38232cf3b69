isomarch_folder()
