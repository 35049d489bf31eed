add_library(planted_faults STATIC faults.c plant.c dependence.c)
target_link_libraries(planted_faults PUBLIC shadermend_passes test_support)

add_library(planted_driver MODULE driver.c)
target_link_libraries(planted_driver PRIVATE planted_faults shadermend_vk ${CMAKE_DL_LIBS})
target_compile_definitions(planted_driver PRIVATE _GNU_SOURCE)

add_executable(plant tool.c witness.c)
target_link_libraries(plant PRIVATE planted_faults test_difference)

shadermend_stack_test(planted/commands STACKS current COMMAND commands_test.py)

if(TARGET test_judge)
    add_executable(planted_faults_test faults_test.c)
    shadermend_embed_glsl(planted_faults_test shaders/floats.comp shaders/integers.comp
                          shaders/flow.comp shaders/memory.comp shaders/images.comp
                          shaders/draw.vert shaders/draw.frag)
    target_link_libraries(planted_faults_test PRIVATE planted_faults shadermend_runner test_judge
                                                      ${CMOCKA_LIBRARY})
    target_compile_definitions(planted_faults_test PRIVATE _GNU_SOURCE)
    shadermend_stack_test(planted/faults COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/with-fault none
                                                 $<TARGET_FILE:planted_faults_test>)
endif()
