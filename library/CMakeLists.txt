# What the command links, with all of its symbols.
shadermend_folder(library shadermend_logging shadermend_header)
if(NOT SHADERMEND_LIBRARY)
    return()
endif()

set(header ${PROJECT_SOURCE_DIR}/include/shadermend/shadermend.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
file(READ ${header} declarations)
string(REGEX MATCHALL "shadermend_[a-z_]+\\(" functions "${declarations}")
string(REPLACE "(" "" functions "${functions}")
list(REMOVE_DUPLICATES functions)

add_library(shadermend-shared SHARED $<TARGET_OBJECTS:shadermend_library>)
target_link_libraries(shadermend-shared PRIVATE shadermend_logging)
shadermend_export_only(shadermend-shared ${functions})
set_target_properties(shadermend-shared PROPERTIES EXPORT_NAME Library
                      VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

set(folders library logging mend config rules passes wgsl ir base)
list(TRANSFORM folders PREPEND shadermend_)
shadermend_partial_link(shadermend.o LIBRARIES ${folders} shadermend_cjson SYMBOLS ${functions})
add_library(shadermend-static STATIC ${CMAKE_CURRENT_BINARY_DIR}/shadermend.o)
target_link_libraries(shadermend-static INTERFACE ${SHADERMEND_SYSTEM_LIBRARIES})
set_target_properties(shadermend-static PROPERTIES EXPORT_NAME StaticLibrary)

foreach(target shadermend-shared shadermend-static)
    set_target_properties(${target} PROPERTIES OUTPUT_NAME shadermend LINKER_LANGUAGE C)
    target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                               $<INSTALL_INTERFACE:include>)
endforeach()
