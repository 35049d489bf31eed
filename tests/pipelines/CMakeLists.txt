find_program(SPIRV_LINK spirv-link REQUIRED)

# Compiles shaders/SOURCE into VARIANT.STAGE, with the variant's name defined as a macro.
function(compile_variant variant source)
    get_filename_component(ending ${source} EXT)
    string(TOUPPER ${variant} macro)
    add_custom_command(OUTPUT ${variant}${ending} DEPENDS shaders/${source} shaders/common.glsl
                       COMMAND ${GLSLANG} --quiet -V -D${macro} -o ${variant}${ending}
                               ${CMAKE_CURRENT_SOURCE_DIR}/shaders/${source})
    set(modules ${modules} ${variant}${ending} PARENT_SCOPE)
endfunction()

foreach(variant plain sized half)
    set(stages ${variant}.vert ${variant}.tesc ${variant}.tese ${variant}.geom ${variant}.frag)
    foreach(stage vert tesc tese geom frag)
        compile_variant(${variant} stage.${stage})
    endforeach()
    add_custom_command(OUTPUT ${variant}.linked DEPENDS ${stages}
                       COMMAND ${SPIRV_LINK} --target-env vulkan1.0 ${stages} -o ${variant}.linked)
    list(APPEND modules ${variant}.linked)
endforeach()
compile_variant(plain exchange.comp)
add_custom_target(pipeline_modules DEPENDS ${modules})

add_executable(pipelines_test pipelines_test.c scenes.c)
target_compile_definitions(pipelines_test PRIVATE MODULE_FOLDER="${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(pipelines_test PRIVATE layer_fixture)
add_dependencies(pipelines_test pipeline_modules)
shadermend_stack_test(pipelines COMMAND pipelines_test)
