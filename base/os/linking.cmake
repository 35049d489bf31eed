# How each system's linker is told what we need of it.

if(WIN32)
    set(CMAKE_SHARED_MODULE_PREFIX "")
    # -static leaves only the system's DLLs to import. The fix-up matches the name@N of a 32-bit
    # function to its plain name in a DLL. The stack is as large as on Linux.
    add_link_options(-static LINKER:--enable-stdcall-fixup LINKER:--stack,0x800000
                     LINKER:--no-insert-timestamp)
    if(CMAKE_SIZEOF_VOID_P EQUAL 4)
        add_link_options(LINKER:--large-address-aware)
        set(symbol_prefix _)
    endif()
elseif(ANDROID)
    # Devices have pages of up to 16 KiB. -Bsymbolic, since libvulkan exports the names that we do.
    add_link_options(LINKER:-z,max-page-size=16384 LINKER:-Bsymbolic)
endif()

# shadermend_export_only(TARGET SYMBOL...): a shared library exports only these symbols, since the
# program may have its own copy of a library inside ours.
function(shadermend_export_only target)
    set(exports ${CMAKE_CURRENT_BINARY_DIR}/${target})
    if(WIN32)
        list(JOIN ARGN "\n" symbols)
        file(CONFIGURE OUTPUT ${exports}.def CONTENT "EXPORTS\n${symbols}\n")
        target_sources(${target} PRIVATE ${exports}.def)
    else()
        file(CONFIGURE OUTPUT ${exports}.map CONTENT "{ global: ${ARGN}; local: *; };\n")
        # zig does not take these after -Xlinker, where LINKER: would put them.
        target_link_options(${target} PRIVATE -Wl,--as-needed -Wl,--version-script=${exports}.map)
        set_property(TARGET ${target} PROPERTY LINK_DEPENDS ${exports}.map)
    endif()
endfunction()

# shadermend_guest_library(TARGET SYMBOL...): a library for other people's processes.
#
# It is never unloaded: the companions keep tables that they never free, and loader 1.3.239 would
# load the layer three times for each instance.
function(shadermend_guest_library target)
    shadermend_export_only(${target} ${ARGN})
    if(WIN32)
        target_link_options(${target} PRIVATE LINKER:--undefined=${symbol_prefix}windows_stay_loaded)
    else()
        target_link_options(${target} PRIVATE -Wl,-z,nodelete)
    endif()
    if(ANDROID)
        # Its linker wants one in every library, and CMake gives a module none.
        target_link_options(${target} PRIVATE LINKER:-soname,$<TARGET_FILE_NAME:${target}>)
    endif()
endfunction()

# shadermend_partial_link(OBJECT LIBRARIES TARGET... SYMBOLS SYMBOL...): one object file with what
# these symbols need of the static libraries. No other symbol stays global, so none can clash with a
# program's.
function(shadermend_partial_link object)
    cmake_parse_arguments(PARSE_ARGV 1 "" "" "" "LIBRARIES;SYMBOLS")
    foreach(library ${_LIBRARIES})
        get_target_property(type ${library} TYPE)
        if(type STREQUAL INTERFACE_LIBRARY)
            list(APPEND archives $<TARGET_PROPERTY:${library},INTERFACE_LINK_LIBRARIES>)
        else()
            list(APPEND archives $<TARGET_FILE:${library}>)
        endif()
    endforeach()

    separate_arguments(flags NATIVE_COMMAND "${CMAKE_C_COMPILER_ARG1} ${CMAKE_C_FLAGS}")
    list(FILTER flags EXCLUDE REGEX "^-fsanitize") # clang would link the runtime in
    if(CMAKE_C_COMPILER_TARGET)
        list(APPEND flags --target=${CMAKE_C_COMPILER_TARGET})
    endif()
    # The machine's own linker may not know the target.
    string(REGEX MATCHALL "-fuse-ld=[^ ]+" linker "${CMAKE_SHARED_LINKER_FLAGS}")
    list(APPEND flags ${linker})

    # A COMDAT section of the program's would displace ours of the same name, such as a
    # __x86.get_pc_thunk or a .refptr, though our symbol is local. So ours become plain sections.
    if(WIN32)
        set(plain "--set-section-flags=.rdata$.refptr.*=alloc,load,readonly,data,contents")
    else()
        set(plain --remove-section=.group)
        list(APPEND flags -Wl,--gc-sections)
    endif()
    list(TRANSFORM _SYMBOLS PREPEND "${symbol_prefix}")
    list(TRANSFORM _SYMBOLS PREPEND -Wl,-u, OUTPUT_VARIABLE wanted)
    list(TRANSFORM _SYMBOLS PREPEND --keep-global-symbol= OUTPUT_VARIABLE kept)

    add_custom_command(OUTPUT ${object} DEPENDS ${archives} VERBATIM
        COMMAND ${CMAKE_C_COMPILER} ${flags} -r -nostdlib ${wanted} -o ${object}
                -Wl,--start-group ${archives} -Wl,--end-group
        COMMAND ${CMAKE_OBJCOPY} ${kept} ${plain} ${object})
endfunction()
