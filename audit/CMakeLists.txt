shadermend_folder(audit shadermend_mend shadermend_vk shadermend_runner)
include(device/reproducer.cmake)
