find_path(SPIRV_HEADERS_INCLUDE_DIR spirv/unified1/spirv.h REQUIRED)

shadermend_folder(ir shadermend_base)
target_include_directories(shadermend_ir SYSTEM PUBLIC ${SPIRV_HEADERS_INCLUDE_DIR})
shadermend_optimize_harder(ir)
