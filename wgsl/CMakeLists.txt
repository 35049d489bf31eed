shadermend_folder(wgsl shadermend_ir)
