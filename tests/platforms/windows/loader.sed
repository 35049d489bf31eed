# How the tests' copy of the Vulkan loader differs from Khronos's.

# Under Wine every process looks elevated. It believes that only where a test says so.
s/>= SECURITY_MANDATORY_HIGH_RID/& \&\& getenv("SHADERMEND_TEST_ADMINISTRATOR")/

# At a test's word it passes for one of Vulkan 1.3, before the variables for implicit layers.
s/\*pApiVersion = VK_HEADER_VERSION_COMPLETE/*pApiVersion = getenv("SHADERMEND_TEST_OLD_LOADER") ? VK_MAKE_API_VERSION(0, 1, 3, 250) : VK_HEADER_VERSION_COMPLETE/
s/loader_secure_getenv(VK_[A-Z_]*IMPLICIT_LAYER_PATH_ENV_VAR/getenv("SHADERMEND_TEST_OLD_LOADER") ? NULL : &/

# It takes the registry's drivers without asking DXGI, for which Wine would need OpenGL.
s/bool is_driver = !strcmp(location, VK_DRIVERS_INFO_REGISTRY_LOC)/bool is_driver = false/
