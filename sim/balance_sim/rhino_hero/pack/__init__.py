"""The pack: its tables and settings, their validation, and the record that the kernels read."""
