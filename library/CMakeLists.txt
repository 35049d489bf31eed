# What the command links, with all of its symbols.
shadermend_folder(library shadermend_logging shadermend_header)
