# Compiles shaders/SOURCE into NAME.spv.
function(compile_watched name source)
    add_custom_command(OUTPUT ${name}.spv DEPENDS shaders/${source} shaders/common.glsl
                       COMMAND ${GLSLANG} --quiet -V ${ARGN} -o ${CMAKE_CURRENT_BINARY_DIR}/${name}.spv ${source}
                       WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/shaders)
    set(modules ${modules} ${name}.spv PARENT_SCOPE)
endfunction()

foreach(source operations.comp widths.comp stored.comp flow.comp stage.vert stage.tesc stage.tese stage.geom
        stage.frag root.comp race.comp)
    compile_watched(${source} ${source} -g)
endforeach()
compile_watched(addresses.comp addresses.comp -g --target-env vulkan1.2)
compile_watched(debug-info.comp root.comp -gV)
compile_watched(stripped.comp root.comp)
add_custom_target(watched_modules DEPENDS ${modules})

add_library(watch_fixture STATIC watching.c)
target_compile_definitions(watch_fixture PRIVATE MODULE_FOLDER="${CMAKE_CURRENT_BINARY_DIR}"
                           PUBLIC SOURCE_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/shaders")
target_link_libraries(watch_fixture PUBLIC layer_fixture)
add_dependencies(watch_fixture watched_modules)

foreach(name cases devices features records)
    add_executable(watch_${name}_test ${name}_test.c)
    target_link_libraries(watch_${name}_test PRIVATE watch_fixture)
endforeach()
target_sources(watch_devices_test PRIVATE ${PROJECT_SOURCE_DIR}/tests/layer/reloading.c)
foreach(name cases devices)
    shadermend_stack_test(watch/${name} COMMAND watch_${name}_test)
endforeach()
# These open no device.
foreach(name features records)
    shadermend_stack_test(watch/${name} STACKS debian COMMAND watch_${name}_test)
endforeach()
