"""Real Vulkan programs, and the drivers of those that are libraries."""
