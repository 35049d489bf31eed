# How each system's linker is told what we need of it.

if(WIN32)
    set(CMAKE_SHARED_MODULE_PREFIX "")
    # -static leaves only the system's DLLs to import. The fix-up matches the name@N of a 32-bit
    # function to its plain name in a DLL. The stack is as large as on Linux.
    add_link_options(-static LINKER:--enable-stdcall-fixup LINKER:--stack,0x800000
                     LINKER:--no-insert-timestamp)
    if(CMAKE_SIZEOF_VOID_P EQUAL 4)
        add_link_options(LINKER:--large-address-aware)
    endif()
elseif(ANDROID)
    # Devices have pages of up to 16 KiB. -Bsymbolic, since libvulkan exports the names that we do.
    add_link_options(LINKER:-z,max-page-size=16384 LINKER:-Bsymbolic)
endif()

# shadermend_guest_library(TARGET SYMBOL...): a library for other people's processes.
#
# It exports only these symbols, since the program may have its own copy of a library inside ours.
# It is never unloaded: the companions keep tables that they never free, and loader 1.3.239 would
# load the layer three times for each instance.
function(shadermend_guest_library target)
    set(exports ${CMAKE_CURRENT_BINARY_DIR}/${target})
    if(WIN32)
        list(JOIN ARGN "\n" symbols)
        file(CONFIGURE OUTPUT ${exports}.def CONTENT "EXPORTS\n${symbols}\n")
        target_sources(${target} PRIVATE ${exports}.def)
        target_link_options(${target} PRIVATE
                            LINKER:--undefined=$<$<EQUAL:${CMAKE_SIZEOF_VOID_P},4>:_>windows_stay_loaded)
    else()
        file(CONFIGURE OUTPUT ${exports}.map CONTENT "{ global: ${ARGN}; local: *; };\n")
        # zig does not take these after -Xlinker, where LINKER: would put them.
        target_link_options(${target} PRIVATE -Wl,-z,nodelete -Wl,--as-needed
                            -Wl,--version-script=${exports}.map)
        set_property(TARGET ${target} PROPERTY LINK_DEPENDS ${exports}.map)
    endif()
    if(ANDROID)
        # Its linker wants one in every library, and CMake gives a module none.
        target_link_options(${target} PRIVATE LINKER:-soname,$<TARGET_FILE_NAME:${target}>)
    endif()
endfunction()
