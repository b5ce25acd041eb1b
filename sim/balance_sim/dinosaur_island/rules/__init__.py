"""The rules as kernels, and the records that they work on."""
