# What `cmake --install` and CPack lay out. No file names the prefix, so the tree can be moved.
# The component `layer` is all that a second width adds.

if(SHADERMEND_COMMAND)
    find_package(Vulkan REQUIRED)
    file(REAL_PATH ${Vulkan_LIBRARY} loader)
endif()
set(needs_explicit_manifest OFF)
if(loader MATCHES "\\.so\\.([0-9.]+)$" AND
   CMAKE_MATCH_1 VERSION_LESS SHADERMEND_FIRST_LOADER_WITHOUT_EXPLICIT_MANIFEST)
    set(needs_explicit_manifest ON)
endif()
option(SHADERMEND_EXPLICIT_MANIFEST "Install the explicit manifest, for an old loader" ${needs_explicit_manifest})

install(TARGETS VkLayer_shadermend DESTINATION ${SHADERMEND_LIBRARY_FOLDER} COMPONENT layer)
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/vulkan/implicit_layer.d
                  $<$<BOOL:${SHADERMEND_EXPLICIT_MANIFEST}>:${PROJECT_BINARY_DIR}/share/vulkan/explicit_layer.d>
        DESTINATION share/vulkan COMPONENT layer)

# On Windows each width has its command, since each has its own driver to probe and audit.
if(SHADERMEND_COMMAND AND WIN32)
    install(TARGETS shadermend DESTINATION ${SHADERMEND_LIBRARY_FOLDER} COMPONENT layer)
elseif(SHADERMEND_COMMAND)
    install(TARGETS shadermend DESTINATION bin)
    install(FILES completion.bash DESTINATION share/bash-completion/completions RENAME shadermend)
endif()

# The command prints its own man page, which takes a machine that can run it.
if(SHADERMEND_COMMAND AND (NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR))
    add_custom_command(OUTPUT shadermend.1 COMMAND shadermend --man-page > shadermend.1
                       DEPENDS shadermend)
    add_custom_target(man_page ALL DEPENDS shadermend.1)
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/shadermend.1 DESTINATION share/man/man1)
endif()

include(CMakePackageConfigHelpers)
write_basic_package_version_file(ShadermendConfigVersion.cmake
                                 COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
configure_file(shadermend.pc.in shadermend.pc @ONLY)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/shadermend DESTINATION include)
install(FILES ShadermendConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/ShadermendConfigVersion.cmake
        DESTINATION share/cmake/Shadermend)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/shadermend.pc DESTINATION share/pkgconfig)

if(SHADERMEND_LIBRARY)
    # On Windows the DLL lies with the programs, and what links it in lib.
    string(REGEX REPLACE ^bin lib link_folder ${SHADERMEND_LIBRARY_FOLDER})
    install(TARGETS shadermend-shared shadermend-static EXPORT ShadermendLibraries
            RUNTIME DESTINATION ${SHADERMEND_LIBRARY_FOLDER}
            LIBRARY DESTINATION ${link_folder} ARCHIVE DESTINATION ${link_folder})
    install(EXPORT ShadermendLibraries NAMESPACE Shadermend:: DESTINATION share/cmake/Shadermend)

    list(TRANSFORM SHADERMEND_SYSTEM_LIBRARIES PREPEND -l OUTPUT_VARIABLE system_flags)
    list(JOIN system_flags " " system_flags)
    configure_file(libshadermend.pc.in libshadermend.pc @ONLY)
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/libshadermend.pc DESTINATION ${link_folder}/pkgconfig)
endif()

install(FILES ${PROJECT_SOURCE_DIR}/config/rules.schema.json DESTINATION share/shadermend)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION share/doc/shadermend
        PATTERN *.py EXCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/README.md DESTINATION share/doc/shadermend OPTIONAL)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION share/doc/shadermend RENAME copyright)
set(SHADERMEND_LICENSES "" CACHE PATH "A folder with the licences of what is linked statically")
if(SHADERMEND_LICENSES)
    install(DIRECTORY ${SHADERMEND_LICENSES}/ DESTINATION share/doc/shadermend/licenses)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME shadermend)
set(CPACK_PACKAGE_CONTACT "The Shadermend authors")
set(CPACK_PACKAGE_DESCRIPTION
    "It rewrites shaders around the faults of Vulkan drivers, and compiles WGSL.\nIt stays off until SHADERMEND=1 is set.")
set(CPACK_PACKAGE_FILE_NAME shadermend-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
if(WIN32)
    set(CPACK_GENERATOR ZIP)
    set(CPACK_PACKAGE_FILE_NAME shadermend-${PROJECT_VERSION}-windows)
endif()
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
