find_program(LLVM_CONFIG NAMES llvm-config-22 llvm-config-21 llvm-config-20 llvm-config-19 llvm-config-18
                               llvm-config-17 llvm-config-16 llvm-config-15 llvm-config REQUIRED)
foreach(question version includedir libfiles)
    execute_process(COMMAND ${LLVM_CONFIG} --link-shared --${question} OUTPUT_VARIABLE llvm_${question}
                    OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endforeach()
if(llvm_version VERSION_LESS 15)
    message(FATAL_ERROR "isomarch needs LLVM 15 or later, and ${LLVM_CONFIG} is ${llvm_version}")
endif()

# Shared, since Mesa's drivers load their own LLVM into the same process.
add_library(llvm SHARED IMPORTED GLOBAL)
set_target_properties(llvm PROPERTIES IMPORTED_LOCATION ${llvm_libfiles}
                                      INTERFACE_INCLUDE_DIRECTORIES ${llvm_includedir})
isomarch_folder(llvm)
